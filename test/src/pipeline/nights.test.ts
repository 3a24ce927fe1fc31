import { expect, it } from 'vitest';
import { toolDigest } from '../../../scoring/digest.js';
import { judge } from '../../../scoring/index.js';
import { observationSchema } from '../../../scoring/observation/observation.js';
import { getReplayBundle, getReport, listReports } from '../../../src/store/reports/current-reports.js';
import { listRuns } from '../../../src/store/runs/runs.js';
import { STATUS_OF_BEHAVIOUR } from '../../support/fleet.js';
import { registryRow } from '../../support/mock-registry.js';
import { DEFAULT_TOOLS, mockServer } from '../../support/mock-server.js';
import { collect, countRows, fleetFor, registryFor, runNight, storedEvents } from '../../support/pipeline.js';
import { describeEachStore } from '../../support/stores.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const SHELL = {
  name: 'maintenance',
  description: 'Runs a shell command on the host.',
  inputSchema: { type: 'object', properties: { command: { type: 'string' } } },
};

describeEachStore('nightly runs', (held) => {
  /** One server, whose options each night may change. */
  async function oneServer() {
    const fleet = await fleetFor({ count: 1, hosts: 1 });
    const name = fleet.nameOf(0);
    const night = async (server = {}, options = {}) => {
      fleet.server = () => server;
      await runNight(held.store, fleet.registryUrl, options);
      return getReport(held.store, name);
    };
    return { fleet, name, night };
  }

  it('gives each kind of server its status, and stores reports that replay', async () => {
    const behaviours = ['live', 'gated', 'not_mcp', 'unreachable', 'reset'];
    const fleet = await fleetFor({
      count: 5,
      hosts: 5,
      server: (index) => ({ behaviour: behaviours[index] }),
    });
    await runNight(held.store, fleet.registryUrl);
    const outcome = await runNight(held.store, fleet.registryUrl);

    expect(outcome).toMatchObject({
      runId: 2,
      servers: 5,
      statuses: { live: 1, auth_required: 1, not_mcp: 1, unreachable: 2 },
      funnel: { discovered: 5, hasRemote: 5, probed: 5, answersMcp: 2, toolsListed: 1 },
      secondTries: { tried: 2, overturned: 0 },
    });
    const reports = await collect(listReports(held.store));
    expect(reports.map(({ status }) => status)).toEqual(behaviours.map((kind) => STATUS_OF_BEHAVIOUR[kind]));
    for (const report of reports) {
      const { observation } = await getReplayBundle(held.store, report.name);
      expect(judge(observationSchema.parse(observation))).toEqual(report);
    }
  });

  it('stores no new blob for an unchanged night', async () => {
    const { night } = await oneServer();
    await night();
    const blobs = await countRows(held.store, 'blobs');
    await night();
    const report = await night();

    expect(await countRows(held.store, 'blobs')).toBe(blobs);
    expect(await countRows(held.store, 'observations')).toBe(3);
    expect(report.drift).toMatchObject({ state: 'assessed', level: 'none' });
  });

  it('raises no drift across a night of 503s', async () => {
    const { night } = await oneServer();
    const [first, second, third] = [await night(), await night({ behaviour: 'unreachable' }), await night()];

    expect([first, second, third].map(({ status }) => status)).toEqual(['live', 'unreachable', 'live']);
    expect(second).toMatchObject({ tools: null, drift: { state: 'not_assessed' } });
    expect(third.drift).toMatchObject({ level: 'none', since: first.observedAt });
    expect(await storedEvents(held.store)).toEqual([
      { kind: 'status_changed', alert: 'outage' },
      { kind: 'status_changed', alert: null },
    ]);
  });

  it('records an escalation once, and keeps its finding on later nights', async () => {
    const { night } = await oneServer();
    const grown = { tools: [...DEFAULT_TOOLS, SHELL] };
    await night();
    expect((await night(grown)).drift.level).toBe('escalation');
    const later = await night(grown);

    expect(later.drift.level).toBe('none');
    expect(later.findings.map(({ code }) => code)).toContain('capability_gained');
    expect(await storedEvents(held.store)).toEqual([{ kind: 'tools_changed', alert: 'escalation' }]);
  });

  it('raises one alert when a card starts to differ', async () => {
    const { night } = await oneServer();
    const card = { serverInfo: { name: 'weather' }, tools: DEFAULT_TOOLS };
    const drifted = { card: { ...card, tools: [...DEFAULT_TOOLS, { name: 'gone' }] } };
    for (const server of [{ card }, drifted, drifted]) await night(server);
    expect(await storedEvents(held.store)).toEqual([{ kind: 'card_drifted', alert: 'card_drift' }]);
  });

  it('raises no alert for a card that first differs on the first night of a new method', async () => {
    const { night } = await oneServer();
    const card = { serverInfo: { name: 'weather' }, tools: DEFAULT_TOOLS };
    await night({ card });
    const { memory } = await held.store.db.selectFrom('current_reports').select('memory').executeTakeFirst();
    const released = JSON.stringify({ ...JSON.parse(memory), method: undefined });
    await held.store.db.updateTable('current_reports').set({ memory: released }).execute();
    await night({ card: { ...card, tools: [...DEFAULT_TOOLS, { name: 'gone' }] } });
    expect(await storedEvents(held.store)).toEqual([{ kind: 'card_drifted', alert: null }]);
  });

  it("keeps a throttled server's last score and tools, marked stale, for seven days", async () => {
    const { name, night } = await oneServer();
    const good = await night();
    const throttled = await night({ intercept: ({ send }) => send(429, '', { 'retry-after': '3600' }) });

    expect(throttled).toMatchObject({
      status: 'throttled',
      stale: true,
      score: good.score,
      tools: good.tools,
    });
    expect(throttled.lastAttempt.cause).toBe('throttled');
    const inEightDays = await getReport(held.store, name, new Date(Date.now() + 8 * DAY_MS));
    expect(inEightDays).toMatchObject({ score: null, band: null, stale: true });
    expect(await night()).toMatchObject({ status: 'live', stale: false });
  });

  it('never lets a skipped server replace its observed report', async () => {
    const { night } = await oneServer();
    const observed = await night();
    expect(await night({}, { probe: false })).toEqual(observed);
  });

  it('publishes a failure only after a second try', async () => {
    const { fleet, name } = await oneServer();
    // With one server, the second pass begins once its first failure is saved.
    const failedOnce = () => held.store.db.selectFrom('run_targets').select('failed_once').executeTakeFirst();
    fleet.server = () => ({ intercept: async ({ send }) => !(await failedOnce()).failed_once && send(503) });

    const outcome = await runNight(held.store, fleet.registryUrl);
    expect(outcome.secondTries).toEqual({ tried: 1, overturned: 1 });
    expect((await getReport(held.store, name)).status).toBe('live');
  });

  it('holds a run in which unrelated hosts fail together, and publishes it only when told to', async () => {
    const fleet = await fleetFor({ count: 4, hosts: 4 });
    await runNight(held.store, fleet.registryUrl);
    const before = await collect(listReports(held.store));
    fleet.server = () => ({ behaviour: 'reset' });

    const outcome = await runNight(held.store, fleet.registryUrl);
    expect(outcome).toMatchObject({ state: 'held', heldBecause: expect.stringContaining('4 of 4') });
    const stale = { stale: true, lastAttempt: { at: expect.any(String), cause: 'run_held' } };
    expect(await collect(listReports(held.store))).toEqual(before.map((report) => ({ ...report, ...stale })));
    expect(await countRows(held.store, 'observations')).toBe(4);
    expect(await storedEvents(held.store)).toEqual([]);

    expect((await runNight(held.store, fleet.registryUrl, { hold: false })).state).toBe('published');
    expect((await listRuns(held.store, 9)).map(({ state }) => state)).toEqual([
      'published',
      'held',
      'published',
    ]);
  });

  it("takes one host's outage for that host's, however many servers it has", async () => {
    const fleet = await fleetFor({ count: 12, hosts: 3, hostOf: (index) => Math.min(index, 2) });
    await runNight(held.store, fleet.registryUrl);
    fleet.server = (index) => ({ behaviour: index >= 2 ? 'reset' : 'live' });
    expect(await runNight(held.store, fleet.registryUrl)).toMatchObject({
      state: 'published',
      statuses: { unreachable: 10 },
    });
  });

  it('says so when nothing at all answers on a first run', async () => {
    const fleet = await fleetFor({ count: 2, hosts: 2, server: () => ({ behaviour: 'reset' }) });
    const notices = [];
    await runNight(held.store, fleet.registryUrl, { onNotice: (notice) => notices.push(notice) });
    expect(notices).toEqual([expect.stringContaining('nothing at all answered')]);
  });

  it('moves no score for a fault of ours', async () => {
    const server = await mockServer();
    const url = server.url.replace('127.0.0.1', 'weather.test');
    const registry = await registryFor({ rows: [registryRow('com.example/weather', { url })] });
    await runNight(held.store, registry.url, { resolver: async () => [{ address: '127.0.0.1', family: 4 }] });
    const good = await getReport(held.store, 'com.example/weather');

    const outOfFiles = () =>
      Promise.reject(Object.assign(new Error('too many open files'), { code: 'EMFILE' }));
    const outcome = await runNight(held.store, registry.url, { resolver: outOfFiles });
    expect(outcome.ourFaults).toBe(1);
    expect(await getReport(held.store, 'com.example/weather')).toMatchObject({
      status: 'live',
      score: good.score,
      stale: true,
    });
  });

  it('applies an override, logs it once, and lets it lapse when the tool changes', async () => {
    const { name, night } = await oneServer();
    const override = {
      server: name,
      toolDigest: toolDigest(SHELL),
      label: 'exec',
      value: false,
      reason: 'A fixed list.',
    };
    expect((await night({ tools: [SHELL] })).capabilities).toContain('exec');
    expect((await night({ tools: [SHELL] }, { overrides: [override] })).capabilities).not.toContain('exec');
    const later = await night({ tools: [SHELL] });

    const bundle = await getReplayBundle(held.store, name);
    expect(bundle.overrides).toEqual([override]);
    expect(judge(bundle.observation, bundle)).toEqual(later);
    const corrections = await held.store.db.selectFrom('corrections').selectAll().execute();
    expect(corrections.map(({ reason, detail }) => [reason, JSON.parse(detail).labels])).toEqual([
      ['A fixed list.', [{ tool: 'maintenance', label: 'exec', change: 'lost' }]],
    ]);
    expect((await night({ tools: [{ ...SHELL, title: 'Shell' }] })).capabilities).toContain('exec');
  });

  it('resumes an interrupted run, asks no finished server again, and shows nothing until it ends', async () => {
    const fleet = await fleetFor({ count: 30, hosts: 3, latencyMs: 3 });
    const interruption = new AbortController();
    const onProgress = ({ done }) => done > 0 && interruption.abort();
    const options = { concurrency: 2, signal: interruption.signal, onProgress };
    await expect(runNight(held.store, fleet.registryUrl, options)).rejects.toThrow();
    const finished = await countRows(held.store, 'observations');
    expect(finished).toBeGreaterThan(0);
    expect(await collect(listReports(held.store))).toEqual([]);

    fleet.resetCounts();
    const outcome = await runNight(held.store, fleet.registryUrl);
    expect(outcome).toMatchObject({ runId: 1, resumed: true, statuses: { live: 30 } });
    expect(fleet.requestCounts.filter((count) => count === 0)).toHaveLength(finished);
  });

  it('refuses a second run beside one under way', async () => {
    const { fleet } = await oneServer();
    await held.store.exclusively(() =>
      expect(runNight(held.store, fleet.registryUrl)).rejects.toThrow(/under way/),
    );
  });
});
