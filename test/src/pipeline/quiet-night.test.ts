import picocolors from 'picocolors';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { judge } from '../../../scoring/index.js';
import { observationSchema } from '../../../scoring/observation/observation.js';
import { renderReport } from '../../../src/cli/terminal/report.js';
import { rescore } from '../../../src/pipeline/rescore/rescore.js';
import { getReplayBundle, getReport, listReports } from '../../../src/store/reports/current-reports.js';
import { DEFAULT_TOOLS } from '../../support/mock-server.js';
import { collect, countRows, fleetFor, runNight } from '../../support/pipeline.js';
import { describeEachStore, useStore } from '../../support/stores.js';

const CARD = { name: 'test.fleet/card', version: '1.0.0', tools: DEFAULT_TOOLS };
const SHELL = { name: 'run_command', description: 'Runs a shell command.', inputSchema: { type: 'object' } };

/** Reports without what two runs over the same servers may differ in. */
function comparable(reports) {
  const moves = ['observedAt', 'carried', 'since', 'handshakeMs', 'medianMs'];
  const text = JSON.stringify(reports, (key, value) => (moves.includes(key) ? undefined : value));
  return JSON.parse(text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, ''));
}

describe('a quiet night', () => {
  const held = useStore();

  /** One server after its first night. Its name puts its next full probe six nights away. */
  async function knownServer(first = {}) {
    const fleet = await fleetFor({ count: 1, hosts: 1 });
    const night = async (server = first, options = {}) => {
      const requests = [];
      fleet.server = () => ({ name: 'test.fleet/known-1', ...server });
      fleet.onRequest = ({ exchange }) =>
        requests.push(exchange.method ?? `${exchange.httpMethod} ${exchange.path}`);
      await runNight(held.store, fleet.registryUrl, options);
      return { requests, report: await getReport(held.store, 'test.fleet/known-1') };
    };
    return { night, first: await night() };
  }

  it.each([
    [{ sessions: true }, ['initialize', 'notifications/initialized', 'tools/list', 'DELETE /s/0/mcp']],
    [{ era: 'modern' }, ['server/discover', 'tools/list']],
    [{ transport: 'sse' }, ['GET /s/0/mcp', 'initialize', 'notifications/initialized', 'tools/list']],
    [{ era: 'modern', card: CARD }, ['server/discover', 'tools/list', 'GET /s/0/mcp/server-card']],
  ])('asks %j only for what can show a change', async (server, expected) => {
    const { night, first } = await knownServer(server);
    const { requests, report } = await night();
    expect(requests).toEqual(expected);
    expect(report.score).toBe(first.report.score);
    expect(report.carried).toEqual([
      {
        observedAt: first.report.observedAt,
        probes: expect.arrayContaining(['unknownTool', 'unknownMethod']),
      },
    ]);
  });

  it('says in the terminal when the carried results were observed', async () => {
    const { report } = await (await knownServer()).night();
    const text = renderReport(report, {
      colors: picocolors.createColors(false),
      width: 400,
    });
    expect(text.replace(/\s+/g, ' ')).toMatch(
      /Carried over from \d{4}-\d\d-\d\d.*the request for an unknown method/,
    );
  });

  it('searches for a gated server’s card each night, and reads its metadata again only when it finds one', async () => {
    const { night } = await knownServer({ behaviour: 'gated' });
    const readsMetadata = ({ requests }) => requests.some((request) => request.includes('oauth'));
    const quiet = await night();
    expect(quiet.requests).toContain('GET /.well-known/mcp/server-card.json');
    expect(quiet.requests.filter((request) => !request.startsWith('GET'))).toEqual(['initialize']);
    expect(readsMetadata(quiet)).toBe(false);
    expect(readsMetadata(await night({ behaviour: 'gated', card: CARD }))).toBe(true);
  });

  it('probes afresh what cost points, so that a fix shows the next night', async () => {
    const { night, first } = await knownServer({ checkOrigin: false });
    const pointsOf = ({ report }) => report.dimensions.find(({ id }) => id === 'origin_check').points;
    expect(pointsOf(first)).toBeLessThan(4);
    const fixed = await night({});
    expect(pointsOf(fixed)).toBe(4);
    // The usual three, and one each with a foreign Origin and a foreign Host.
    expect(fixed.requests).toHaveLength(5);
    const { report, requests } = await night({});
    expect(requests).toHaveLength(3);
    expect(report.carried).toContainEqual({
      observedAt: fixed.report.observedAt,
      probes: ['foreignOrigin', 'foreignHost'],
    });
  });

  it.each([
    ['its tools', { tools: [SHELL] }, {}],
    ['its handshake', { instructions: 'Ask about the weather.' }, {}],
    ['its listing', { listing: { version: '1.0.1', updatedAt: '2099-01-01T00:00:00Z' } }, {}],
    ['nothing, with full', {}, { full: true }],
    ['nothing, with only', {}, { only: 'test.fleet/known-1' }],
  ])('repeats every probe after a change in %s', async (_what, server, options) => {
    const { night, first } = await knownServer();
    const { requests, report } = await night(server, options);
    expect(new Set(requests)).toEqual(new Set(first.requests));
    expect(report.carried).toBeUndefined();
  });

  it.each([[{ era: 'modern' }], [{ era: 'both', tools: [SHELL] }]])(
    'follows a move to %j',
    async (server) => {
      const { report } = await (await knownServer()).night(server);
      expect(report).toMatchObject({ status: 'live', server: { protocolVersion: '2026-07-28' } });
    },
  );

  it('does not renew a report that took the place of the one it remembers', async () => {
    const fleet = await fleetFor({ count: 1, hosts: 1 });
    const optOuts = [fleet.nameOf(0)];
    for (const options of [{ optOuts }, { optOuts: [], probe: false }, { optOuts }])
      await runNight(held.store, fleet.registryUrl, options);
    expect(await getReport(held.store, fleet.nameOf(0))).toMatchObject({ reason: 'opted_out' });
  });

  it('carries nothing past eight days, however few runs there were', async () => {
    const { night } = await knownServer();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 8 * 86_400_000 });
    onTestFinished(() => vi.useRealTimers());
    expect((await night()).report.carried).toBeUndefined();
  });

  it('repeats every probe once in seven nights, on different nights for different servers', async () => {
    const fleet = await fleetFor({ count: 28, hosts: 4 });
    await runNight(held.store, fleet.registryUrl);
    const blobs = await countRows(held.store, 'blobs');
    const probedInFull = [];
    for (let night = 0; night < 7; night++) {
      fleet.resetCounts();
      await runNight(held.store, fleet.registryUrl);
      probedInFull.push([...fleet.requestCounts.keys()].filter((index) => fleet.requestCounts[index] > 3));
    }
    expect(probedInFull.flat().sort((a, b) => a - b)).toEqual([...fleet.requestCounts.keys()]);
    expect(Math.max(...probedInFull.map(({ length }) => length))).toBeLessThan(10);
    expect(await countRows(held.store, 'blobs')).toBe(blobs);
  });
});

describeEachStore('quiet nights', (held) => {
  const other = useStore();

  it('publish what full nights publish, and reports that replay', async () => {
    const kinds = [
      {},
      { sessions: true, checkOrigin: false },
      { era: 'both', card: CARD },
      { behaviour: 'gated' },
      { oauth: { methods: ['tools/call'] } },
      { behaviour: 'not_mcp' },
      { tools: [...DEFAULT_TOOLS, SHELL] },
      { tools: [] },
    ];
    // Each server keeps one kind for three nights, and then takes the next kind, which shows in its answers.
    let tonight = 0;
    const fleet = await fleetFor({ count: kinds.length + 1, hosts: kinds.length + 1 });
    const twoRemotes = {
      remotes: [0, 3].map((index) => ({ type: 'streamable-http', url: fleet.urlOf(index) })),
    };
    fleet.server = (index) =>
      index === kinds.length
        ? { listing: twoRemotes }
        : kinds[(index + Math.floor(tonight / 3)) % kinds.length];
    for (; tonight < 6; tonight++) {
      await runNight(held.store, fleet.registryUrl);
      await runNight(other.store, fleet.registryUrl, { full: true });
      const [quiet, full] = await Promise.all([held, other].map(({ store }) => collect(listReports(store))));
      expect(comparable(quiet)).toEqual(comparable(full));
      expect(await rescore(held.store)).toMatchObject({ changed: 0, restamped: 0 });
      for (const report of quiet) {
        const { observation } = await getReplayBundle(held.store, report.name);
        expect(judge(observationSchema.parse(observation))).toEqual(report);
      }
    }
  });
});
