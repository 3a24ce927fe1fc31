import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { judgeResults, startJudge } from '../../../src/pipeline/judging/index.js';
import { judgeBatch } from '../../../src/pipeline/judging/judge-batch.js';
import { rescore } from '../../../src/pipeline/rescore/rescore.js';
import { getReport } from '../../../src/store/reports/current-reports.js';
import { daysLater, execTool, healthyEndpoint, listing, readTool } from '../../support/observations.js';
import { fleetFor, runNight } from '../../support/pipeline.js';
import { hasPostgres, useStore } from '../../support/stores.js';
import { workerFor } from '../../support/workers.js';

const CRASHING_JUDGE = fileURLToPath(new URL('../../support/crashing-judge.cjs', import.meta.url));
const saying = (description) => [readTool('list_parks', { description })];
const noBlobs = () => expect.unreachable();

/** The judging processes of the current test start with these options. */
function judgeWith(nodeOptions) {
  startJudge().end();
  vi.stubEnv('NODE_OPTIONS', nodeOptions);
  onTestFinished(() => {
    startJudge().end();
    vi.unstubAllEnvs();
  });
}
const crashOnRequest = () =>
  judgeWith(`--max-old-space-size=128 --require ${JSON.stringify(CRASHING_JUDGE)}`);

function batchOf(night, endpoints, memory = null) {
  const servers = endpoints.map((endpoint, serverId) => ({
    probed: JSON.stringify({ serverId, observedAt: daysLater(night), endpoints: [endpoint] }),
    listing: JSON.stringify(listing()),
    memory,
  }));
  return { runId: night, overrides: [], servers };
}

it("judges as this process does, asks for the past that it lacks, and blames no server for the store's failure", async () => {
  const { rows } = await judgeResults(batchOf(1, [healthyEndpoint()]), noBlobs);
  const read = async (digests) => rows.blobs.filter(({ digest }) => digests.includes(digest));
  const changed = batchOf(2, [healthyEndpoint({ tools: [execTool()] })], rows.staged[0].current_row.memory);
  const judged = await judgeResults(changed, read);
  expect(judged).toEqual(await judgeBatch(changed, read));
  expect(judged.rows.staged[0].events).toMatchObject([{ alert: 'escalation' }]);

  await expect(judgeResults(changed, () => Promise.reject(new Error('no store')))).rejects.toThrow(
    'no store',
  );
  const { outcomes } = await judgeResults(changed, async () => []);
  expect(outcomes[0].setAside).toMatch(/the store is damaged/);
});

it('sets aside a server on which judging hangs', async () => {
  crashOnRequest();
  const batch = batchOf(1, [healthyEndpoint({ tools: saying('JUDGE_HANGS') }), healthyEndpoint()]);
  const { outcomes } = await judgeResults(batch, noBlobs, 3000);
  expect(outcomes.map(({ setAside }) => setAside)).toEqual([expect.stringContaining('over 3 seconds'), null]);
});

it('fails, and blames no server, when the judging process cannot start', async () => {
  judgeWith('--require ./no-such-module.cjs');
  await expect(judgeResults(batchOf(1, [healthyEndpoint()]), noBlobs)).rejects.toThrow('did not start');
});

const place = useStore();

it('publishes a description of 6 MB as unread, within a heap of 512 MB', async () => {
  judgeWith('--max-old-space-size=512');
  const tools = saying('a,'.repeat(3_000_000));
  const fleet = await fleetFor({ count: 3, server: (index) => (index === 1 ? { tools } : {}) });
  expect(await runNight(place.store, fleet.registryUrl)).toMatchObject({
    ourFaults: 0,
    statuses: { live: 3 },
  });
  const report = await getReport(place.store, fleet.nameOf(1));
  expect(report).toMatchObject({ risk: 'unknown', band: 'weak' });
  expect(report.findings[0].code).toBe('text_unread');
});

it('rescores all but the servers that crash the judge', async () => {
  const texts = ['JUDGE_FILLS_HEAP', 'Lists parks.', 'JUDGE_THROWS'];
  const fleet = await fleetFor({ count: 3, server: (index) => ({ tools: saying(texts[index]) }) });
  await runNight(place.store, fleet.registryUrl);
  crashOnRequest();
  expect(await rescore(place.store, { apply: true })).toMatchObject({ examined: 3, errors: 2, changed: 0 });
  expect(await getReport(place.store, fleet.nameOf(0))).toMatchObject({ status: 'live', stale: false });
});

it.for(hasPostgres ? ['alone', 'on workers'] : ['alone'])(
  'a run %s publishes all but the servers that crash the judge, whose last reports stay',
  async (mode) => {
    crashOnRequest();
    const workers = mode === 'on workers';
    const { store, flags } = place;
    const fleet = await fleetFor({ count: 6 });
    if (workers) await workerFor(flags);
    await runNight(store, fleet.registryUrl, { workers });
    const before = await getReport(store, fleet.nameOf(0));

    // Half of the hosts, which would hold the run if they counted as silent.
    const texts = ['JUDGE_FILLS_HEAP', 'JUDGE_THROWS', 'JUDGE_THROWS'];
    fleet.server = (index) => ({ tools: saying(texts[index] ?? 'Lists parks.') });
    const outcome = await runNight(store, fleet.registryUrl, { workers });
    expect(outcome).toMatchObject({ state: 'published', ourFaults: 3, statuses: { live: 6 } });
    expect(await getReport(store, fleet.nameOf(0))).toMatchObject({
      stale: true,
      score: before.score,
      tools: before.tools,
    });
    expect(await getReport(store, fleet.nameOf(5))).toMatchObject({
      stale: false,
      tools: [{ name: 'list_parks' }],
    });
  },
);
