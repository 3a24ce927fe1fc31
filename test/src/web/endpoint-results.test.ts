// What we saw of one remote or package must never be given as the result of another.
import { sql } from 'kysely';
import { beforeAll, describe, expect, it } from 'vitest';
import { up as addEndpointResults } from '../../../migrations/0006-endpoint-results.js';
import { ASSAY_META } from '../../../src/web/api/registry-entry.js';
import { eventWords } from '../../../src/web/event-words.js';
import { createApp } from '../../../src/web/index.js';
import { daysAhead, HOSTILE_TEXT } from '../../support/filled-store.js';
import {
  execTool,
  gatedEndpoint,
  healthyEndpoint,
  packageEndpoint,
  readTool,
  startTry,
} from '../../support/observations.js';
import { packageEntry, publishListings, remoteEntry } from '../../support/package-listings.js';
import { useStore } from '../../support/stores.js';

const at = (path) => `https://mcp.example.com/${path}`;
const remotesAt = (...paths) => paths.map((path) => remoteEntry(at(path)));
const SHELL = [readTool(), execTool()];
const UNSEEN = { score: null, band: null, risk: 'unknown', capabilities: null, toolsComplete: false };

const REMOTES_SEEN = {
  'com.example/unrun': {
    remotes: remotesAt('unrun'),
    packages: [packageEntry('unrun', { runtimeHint: HOSTILE_TEXT })],
    endpoints: [healthyEndpoint({ url: at('unrun') })],
  },
  'com.example/three': {
    remotes: remotesAt('calm', 'shell', 'gated'),
    endpoints: [
      healthyEndpoint({ url: at('calm') }),
      healthyEndpoint({ url: at('shell'), tools: [{ ...execTool(), description: undefined }] }),
      gatedEndpoint({ url: at('gated') }),
    ],
  },
  'com.example/twins': {
    remotes: remotesAt('one', 'two'),
    endpoints: ['one', 'two'].map((path) => healthyEndpoint({ url: at(path), tools: SHELL })),
  },
};

const PACKAGES_SEEN = {
  'com.example/mixed': {
    remotes: remotesAt('mixed'),
    packages: [
      packageEntry('calm'),
      packageEntry('calm', { packageArguments: [{ type: 'positional', value: '--shell' }] }),
      packageEntry('shell'),
      packageEntry('broken'),
      packageEntry('moved', { version: '2.0.0' }),
      packageEntry('loose', { version: 'latest' }),
    ],
    endpoints: [
      healthyEndpoint({ url: at('mixed'), tools: SHELL }),
      ...['calm', 'moved', 'loose'].map((identifier) => packageEndpoint({ identifier })),
      packageEndpoint({ identifier: 'shell', tools: SHELL }),
      packageEndpoint({
        identifier: 'broken',
        outcome: 'exited',
        detail: HOSTILE_TEXT,
        tries: [{ ...startTry([], 'exited'), lastOutput: HOSTILE_TEXT }],
      }),
    ],
  },
  'com.example/namesakes': {
    packages: [packageEntry('namesake'), packageEntry('namesake', { registryType: 'pypi' })],
    endpoints: [packageEndpoint({ identifier: 'namesake' })],
  },
};

/** A report as method 1.0.0 made it. */
const asReleased = ({ basis: _basis, ...report }) => ({
  ...report,
  remotes: report.remotes.map(({ band: _band, risk: _risk, capabilities: _held, ...remote }) => remote),
});

function useApi(fill) {
  const held = useStore(undefined, { keep: true });
  beforeAll(() => fill(held.store));
  const get = (path, options = {}) => createApp(held.store, options).request(path);
  const json = async (path, options = {}) => (await get(path, options)).json();
  return {
    held,
    get,
    json,
    lookUp: async (by, value) => (await json(`/v1/lookup?${by}=${encodeURIComponent(value)}`)).servers,
    offered: async (registryFilter, options = {}) =>
      (await json('/v0.1/servers', { registryFilter, ...options })).servers,
  };
}

const contentsOf = (rows) =>
  rows.map(({ server: { remotes = [], packages = [] } }) => [
    ...remotes.map(({ url }) => url),
    ...packages.map(({ identifier, version }) => `${identifier}@${version}`),
  ]);

describe.for([
  ["today's reports", (store) => publishListings(store, REMOTES_SEEN)],
  [
    'reports that the first release stored',
    async (store) => {
      await publishListings(store, REMOTES_SEEN, asReleased);
      await sql`update current_reports set tools_complete = name <> 'com.example/three'`.execute(store.db);
      await sql`alter table current_reports drop column endpoints`.execute(store.db);
      await addEndpointResults(store.db);
    },
  ],
])('with %s', ([, fill]) => {
  const api = useApi(fill);

  it.each([
    ['package', 'unrun', { ...UNSEEN, status: 'not_probed' }],
    ['url', at('unrun'), { status: 'live', risk: 'low', capabilities: [], toolsComplete: true }],
    ['name', 'com.example/unrun', { status: 'live', toolsComplete: false }],
    ['url', at('calm'), { risk: 'low', capabilities: [], toolsComplete: true, ceiling: expect.any(Number) }],
    ['url', at('gated'), { status: 'auth_required', band: null, capabilities: null, toolsComplete: false }],
    ['url', at('two'), { risk: 'high', capabilities: ['exec'], toolsComplete: true }],
  ])('a lookup of the %s %s answers for that alone', async (by, value, result) => {
    expect(await api.lookUp(by, value)).toMatchObject([result]);
  });

  it("gives a remote its own score, and never the scored one's capabilities", async () => {
    const report = await api.json('/v1/servers/com.example/three');
    const [shell] = await api.lookUp('url', at('shell'));
    expect(report).toMatchObject({ basis: 'remote', url: at('calm') });
    expect(shell).toMatchObject({ score: report.remotes[1].score, ceiling: null });
    expect(shell.score).toBeLessThan(report.score);
    expect(shell).toMatchObject({ risk: 'high', capabilities: ['exec'] });
  });

  it('a filtered row keeps what passed, and describes that', async () => {
    const rows = await api.offered({ lacks: ['exec'] });
    expect(contentsOf(rows)).toEqual([[at('calm')], [at('unrun')]]);
    expect(rows[0]._meta[ASSAY_META]).toMatchObject({ risk: 'low', capabilities: [], toolsComplete: true });
    expect(contentsOf(await api.offered({}))).toContainEqual([at('unrun'), 'unrun@1.0.0']);
  });

  it.each(['lacks=exec', 'risk=low'])('a search for %s leaves out an unseen package', async (query) => {
    expect((await api.json(`/v1/servers?${query}`)).items).toEqual([]);
  });
});

describe('with packages that were looked at', () => {
  const api = useApi((store) => publishListings(store, PACKAGES_SEEN));
  const CALM = {
    status: 'live',
    risk: 'low',
    capabilities: [],
    toolsComplete: true,
    checkedVersion: '1.0.0',
  };

  it.each([
    ['calm', CALM],
    ['npm:calm@1.0.0', CALM],
    ['calm@1.0.1', { ...UNSEEN, checkedVersion: '1.0.0' }],
    ['calm@latest', UNSEEN],
    ['shell', { risk: 'high', capabilities: ['exec'] }],
    ['broken', { ...UNSEEN, reason: 'package_not_started' }],
    ['moved@2.0.0', UNSEEN],
    ['npm:namesake', CALM],
    ['pypi:namesake', UNSEEN],
    ['namesake', { score: null, risk: 'unknown', toolsComplete: false }],
  ])('a lookup of %s answers for that package and version', async (value, result) => {
    expect(await api.lookUp('package', value)).toMatchObject([result]);
  });

  it.each([
    [{ lacks: ['exec'] }, ['calm@1.0.0', 'loose@1.0.0']],
    [{ risk: ['low'] }, ['calm@1.0.0', 'loose@1.0.0']],
    [{ minScore: 1 }, [at('mixed'), 'calm@1.0.0', 'shell@1.0.0', 'loose@1.0.0']],
    [{ status: ['live'] }, [at('mixed'), 'calm@1.0.0', 'shell@1.0.0', 'loose@1.0.0']],
  ])('the filter %j keeps what ran and passed', async (filter, kept) => {
    expect(contentsOf(await api.offered(filter))).toEqual([kept, ['namesake@1.0.0']]);
  });

  it('the page gives each outcome, as text, and a command that confines the package', async () => {
    const html = await (await api.get('/servers/com.example/mixed')).text();
    expect(html).toMatch(/A quiet start proves little.*Its last words.*&lt;script&gt;/s);
    expect(html).toContain('assay check npm:broken@1.0.0');
    expect(html).not.toMatch(/<script|\u202E|npx/);
  });

  it('the methodology page gives the share that started, and the outcomes of the rest', async () => {
    const text = (await (await api.get('/methodology')).text()).replace(/<[^>]+>/g, '');
    expect(text).toContain('Of 7 listed packages we looked at 6, and 5 (83%) started');
    expect(text).toContain('It exited before the handshake.1');
  });

  it('a stale score that has expired is withdrawn from each package too', async () => {
    await sql`update current_reports set stale = true`.execute(api.held.store.db);
    const later = { now: daysAhead(8) };
    expect((await api.json('/v1/lookup?package=calm', later)).servers).toMatchObject([{ score: null }]);
    expect(await api.offered({ minScore: 1 }, later)).toEqual([]);
  });
});

it("an event gives a package's new hosts and install scripts, as text", () => {
  const record = { id: 1, server: 'com.example/mixed', runId: 1, at: '2026-10-01T00:00:00Z', alert: null };
  const change = { package: 'npm:calm\u202E', versionBefore: '1.0.0', version: '1.1.0' };
  const news = { newHosts: ['a.example'], newInstallScripts: ['calm postinstall: node\nx.js'] };
  expect(eventWords({ ...record, kind: 'package_changed', ...change, ...news })).toEqual({
    headline: 'has 1 new host and 1 new install script in npm:calm\\u{202E}',
    details: [
      'From version 1.0.0 to 1.1.0.',
      'Install script: calm postinstall: node x.js',
      'Looked up or dialled at start-up: a.example',
    ],
  });
});
