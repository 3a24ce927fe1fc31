// What users stored with a release opens, whole, in every later one. A later one may add keys.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { observationSchema } from '../../../scoring/observation/observation.js';
import { writeEmptyDatabase as unpack } from '../../../src/store/embedded/empty-database.js';
import { openStore } from '../../../src/store/open-store.js';
import { getReportJson } from '../../../src/store/queries/index.js';
import { runCli } from '../../support/cli.js';
import { tempDir, tempFile } from '../../support/files.js';
import { startMockServer } from '../../support/mock-server.js';
import { fleetFor, runNight } from '../../support/pipeline.js';
import { contentsOf } from '../../support/released.js';
import { storePlace } from '../../support/stores.js';

const RELEASED = fileURLToPath(new URL('../../fixtures/released', import.meta.url));

describe.for(readdirSync(RELEASED))('from release %s', (version) => {
  const fixture = (name) => join(RELEASED, version, name);
  const { now, contents } = JSON.parse(readFileSync(fixture('contents.json'), 'utf8'));

  async function expectWhole(options) {
    const store = await openStore(options);
    onTestFinished(() => store.close());
    const found = await contentsOf(store, new Date(now));
    for (const part of Object.values(contents)) expect(part).not.toHaveLength(0);
    expect(found).toMatchObject({ ...contents, found: expect.arrayContaining(contents.found) });
    // Since the first release, a search also finds tools.
    const withTool = found.servers
      .map(({ report }) => report)
      .filter(({ tools, delistedAt }) => !delistedAt && tools?.some(({ name }) => name === 'get_forecast'));
    if (version === '0.1.0') expect(withTool.length).toBeGreaterThan(contents.found.length);
    expect(new Set(found.found)).toEqual(new Set([...contents.found, ...withTool.map(({ name }) => name)]));
    for (const { replay } of found.servers) observationSchema.parse(replay.observation);
    for (const { report } of found.servers)
      expect(await getReportJson(store, report.name, new Date(now))).toBe(JSON.stringify(report));
    const sources = await store.db.selectFrom('sources').select('full_sync_at').execute();
    // The first release dropped a package's arguments from each listing, so a full sync has to fetch them.
    if (version === '0.1.0') expect(sources).toEqual([{ full_sync_at: null }]);
    const fleet = await fleetFor({ count: 1, hosts: 1 });
    expect(await runNight(store, fleet.registryUrl)).toMatchObject({
      runId: contents.runs.length + 1,
      statuses: { live: 1 },
    });
  }

  it('the embedded store opens whole, and takes another run', async () => {
    const dataDir = join(tempDir(), 'store');
    await unpack(dataDir, fixture('store.tar.gz'));
    await expectWhole({ dataDir });
  });

  it('the export imports whole, and takes another run', async () => {
    const { options, flags } = await storePlace();
    expect(await runCli(['import', fixture('export.jsonl'), ...flags])).toMatchObject({ code: 0 });
    await expectWhole(options);
  });

  it('the lock file verifies its server, and sees a change', async () => {
    const server = await startMockServer({
      instructions: 'Ask for a forecast.',
      prompts: [{ name: 'plan_trip' }],
    });
    onTestFinished(() => server.close());
    const text = readFileSync(fixture('assay.lock.json'), 'utf8').replace(
      /http:\/\/127\.0\.0\.1:\d+/g,
      server.origin,
    );
    const verify = () =>
      runCli(['verify', '--lock', tempFile('assay.lock.json', text), '--fail-on', 'cosmetic']);
    expect(await verify()).toMatchObject({ code: 0 });
    server.set({ tools: [{ name: 'get_forecast', inputSchema: { type: 'object' } }] });
    expect(await verify()).toMatchObject({ code: 1 });
  });
});
