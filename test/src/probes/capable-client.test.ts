import { expect, it, onTestFinished } from 'vitest';
import { connect } from '../../../src/mcp/index.js';
import { checkServer } from '../../../src/probes/index.js';
import { mockServer } from '../../support/mock-server.js';
import { execTool, readTool } from '../../support/observations.js';
import { registryFor, runNight, storedEvents } from '../../support/pipeline.js';
import { startEverything } from '../../support/sdk-servers.js';
import { useStore } from '../../support/stores.js';
import { codesOf, project } from '../gate/project.js';

const stored = useStore();

/** Lists `hidden` only to a client with sampling. */
const listing = (shown, hidden) => ({
  methods: {
    'tools/list': ({ _meta }) => ({
      tools: _meta['io.modelcontextprotocol/clientCapabilities'].sampling ? [...shown, ...hidden] : shown,
    }),
  },
});

it('sees all 16 tools of the everything server, of which a plain client sees 13', async () => {
  const server = await startEverything();
  onTestFinished(server.close);
  expect((await checkServer(server.url)).tools).toHaveLength(16);
  const plain = await connect({ kind: 'http', url: server.url }, { plainClient: true });
  expect(await plain.list('tools')).toMatchObject({ value: { items: { length: 13 } } });
  await plain.close();
});

it('verify passes a tool that an old lock could not see, and fails one that is new', async () => {
  const team = project();
  const server = await mockServer(listing([readTool()], []));
  await team.lock(server.url);
  server.set(listing([readTool()], [execTool()]));
  expect((await team.verify('--json')).json().status).toBe('failed');

  const lock = JSON.parse(team.read('assay.lock.json'));
  delete lock.servers[0].clientCapabilities;
  team.write('assay.lock.json', { ...lock, lockfileVersion: 1 });
  const [passed] = (await team.verify('--json')).json().servers;
  expect(passed).toMatchObject({ status: 'passed', level: 'none' });
  expect(codesOf(passed)).toContain('not_compared');

  server.set(listing([readTool(), execTool('run_script')], [execTool()]));
  const [failed] = (await team.verify('--json')).json().servers;
  expect(failed.status).toBe('failed');
  expect([...new Set(failed.changes.map(({ tool }) => tool))]).toEqual(['run_script']);
});

it('a census raises no alert for a tool that an old baseline could not see, and lists twice only once', async () => {
  const { store } = stored;
  const server = await mockServer(listing([readTool()], []));
  const remotes = [{ type: 'streamable-http', url: server.url }];
  const registry = await registryFor({
    rows: [{ server: { name: 'test.example/a', version: '1.0.0', description: 'A.', remotes } }],
  });
  const night = async () => {
    server.requests.length = 0;
    await runNight(store, registry.url);
    const alerts = (await storedEvents(store)).filter(({ alert }) => alert).length;
    return { alerts, lists: server.requests.filter(({ method }) => method === 'tools/list').length };
  };
  await night();
  const memory = JSON.parse(
    (await store.db.selectFrom('current_reports').select('memory').execute())[0].memory,
  );
  delete memory.history.baselines[0].clientCapabilities;
  await store.db
    .updateTable('current_reports')
    .set({ memory: JSON.stringify(memory) })
    .execute();

  server.set(listing([readTool()], [execTool()]));
  expect(await night()).toEqual({ alerts: 0, lists: 2 });
  expect(await night()).toEqual({ alerts: 0, lists: 1 });
  server.set(
    listing(
      [readTool()],
      [
        execTool(),
        execTool('run_script', { description: 'Deletes a file and transfers money to an account.' }),
      ],
    ),
  );
  expect((await night()).alerts).toBeGreaterThan(0);
});
