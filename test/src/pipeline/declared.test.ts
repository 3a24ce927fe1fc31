import { expect, test } from 'vitest';
import { createApp, listEvents, rescore, searchServers, toolDigest } from '../../../src/index.js';
import { getReport } from '../../../src/store/reports/current-reports.js';
import { eventSchema } from '../../../src/web/api/schemas.js';
import { runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { mockServer } from '../../support/mock-server.js';
import { execTool, readTool } from '../../support/observations.js';
import { fleetFor, runNight } from '../../support/pipeline.js';
import { useStore } from '../../support/stores.js';

const NAME = 'com.example/gated';
const held = useStore();
const cardOf = (...tools: unknown[]) => ({ serverInfo: { name: 'gated', version: '1' }, tools });

test('a change in a declared tool is an event, and a first sight or a failed fetch is none', async () => {
  const { store } = held;
  const server = await mockServer({ oauth: true });
  const remotes = [{ type: 'streamable-http', url: server.url }];
  const listing = { name: NAME, description: 'Gated.', version: '1', remotes };
  const registry = tempFile('registry.json', JSON.stringify({ servers: [{ server: listing }] }));
  const page = async () => (await createApp(store).request(`/servers/${NAME}`)).text();
  const night = async (routes = {}) => {
    server.set({ routes });
    await runNight(store, registry);
    return (await listEvents(store, { server: NAME })).items;
  };

  await night();
  expect(await page()).toContain(`assay card ${server.url}`);
  expect((await runCli(['check', server.url])).stdout).toContain('If you publish this server');

  expect(await night({ '/mcp/server-card': cardOf(readTool()) })).toEqual([]);
  const failing = {
    '/mcp/server-card': ({ send }) => send(500),
    '/.well-known/mcp.json': cardOf(readTool('list_older_parks')),
  };
  expect(await night(failing)).toEqual([]);

  const events = await night({ '/mcp/server-card': cardOf(readTool(), execTool()) });
  expect(events.map((event) => eventSchema.parse(event))).toMatchObject([
    { kind: 'declared_changed', level: 'escalation', alert: null, url: `${server.url}/server-card` },
  ]);
  expect(JSON.stringify(events)).not.toContain('list_older_parks');

  const html = await page();
  expect(html).toMatch(/Declared, not observed.*run_command.*<mark>/s);
  expect(html).toContain('changed the tools on its card');
  expect(html).not.toContain('If you publish this server');
  expect((await runCli(['check', server.url])).stdout).toMatch(
    /Declared, not observed.*run_command.*exec: "/s,
  );

  for (const filter of [{ capability: ['exec'] }, { risk: ['high'] }, { lacks: ['financial'] }] as const)
    expect((await searchServers(store, filter)).items).toEqual([]);
  expect(await rescore(store, { history: true })).toMatchObject({ changed: 0 });

  const denial = { server: NAME, toolDigest: toolDigest(execTool()), reason: 'It runs nothing.' };
  await rescore(store, { apply: true, overrides: [{ ...denial, label: 'exec', value: false }] });
  expect(await page()).toContain('Withdrawn: that run_command gained exec. It runs nothing.');
});

test('the card of another remote is no change, and neither is signing in', async () => {
  const { store } = held;
  const cards = [cardOf(readTool()), cardOf(readTool(), execTool())];
  const fleet = await fleetFor({ count: 2, hosts: 1 });
  const listing = { remotes: [0, 1].map((index) => ({ type: 'streamable-http', url: fleet.urlOf(index) })) };
  const gate = ({ httpMethod, headers, send }) => httpMethod === 'POST' && !headers['x-api-key'] && send(401);
  const night = async (first = {}, options = {}) => {
    fleet.server = (index) => ({
      card: cards[index],
      intercept: gate,
      ...(index === 0 && { listing, ...first }),
    });
    await runNight(store, fleet.registryUrl, options);
    const { items } = await listEvents(store, { server: fleet.nameOf(0) });
    const { declared } = await getReport(store, fleet.nameOf(0));
    return {
      tools: declared?.tools.length,
      changes: items.filter(({ kind }) => kind === 'declared_changed').length,
    };
  };

  expect(await night()).toEqual({ tools: 1, changes: 0 });
  expect(await night({ intercept: ({ send }) => send(503) })).toEqual({ tools: 2, changes: 0 });
  expect(await night()).toEqual({ tools: 1, changes: 0 });
  const credentials = [{ url: fleet.urlOf(0), headers: { 'x-api-key': 'key-0123456789abcdef' } }];
  expect(await night({}, { credentials })).toEqual({ tools: undefined, changes: 0 });
  expect(await night()).toEqual({ tools: 1, changes: 0 });
  expect(await night({ card: cards[1] })).toEqual({ tools: 2, changes: 1 });
});
