import { describe, expect, it, onTestFinished } from 'vitest';
import { openCatalog } from '../../../src/catalog/index.js';
import { OFFICIAL_META } from '../../../src/catalog/server-json.js';
import { ASSAY_META } from '../../../src/web/api/registry-entry.js';
import { startServer } from '../../../src/web/index.js';
import { daysAhead, SITE_NAMES } from '../../support/filled-store.js';
import { DEFAULT_TOOLS } from '../../support/mock-mcp.js';
import { useSite } from '../../support/site.js';

const site = useSite();
const VETTED = { status: ['live'], minScore: 70, lacks: ['exec', 'financial'] };
const VETTED_NAMES = [
  'com.example/corrected',
  'com.example/drifting',
  'com.example/half-seen',
  'com.example/weather',
  'plain',
  'x/history',
];

const namesAt = async (path) => (await site.json(path)).servers.map(({ server }) => server.name);

async function serve(options) {
  const server = await startServer(site.store, { port: 0, registryFilter: VETTED, ...options });
  onTestFinished(server.close);
  return server;
}

/** Each name's status, as our own catalog reader finds it in pages of two. */
async function read({ url }, updatedSince = undefined) {
  const onProblem = (problem) => expect.unreachable(problem.message);
  const statuses = {};
  for await (const page of openCatalog(`${url}?limit=2`, { updatedSince, onProblem, env: {} }).pages()) {
    for (const { listing } of page) statuses[listing.name] = listing.status;
  }
  return statuses;
}

const active = (statuses) => Object.keys(statuses).filter((name) => statuses[name] === 'active');

describe('/v0.1/servers', () => {
  it('gives each server.json with our result beside the official fields', async () => {
    const { score } = await site.json('/v1/servers/com.example/shell');
    expect(await site.json('/v0.1/servers?search=SHELL')).toMatchObject({
      servers: [
        {
          server: {
            name: 'com.example/shell',
            version: '1.0.0',
            remotes: [{ url: site.urlOf('com.example/shell') }],
          },
          _meta: {
            [OFFICIAL_META]: { status: 'active', isLatest: true, publishedAt: '2026-01-01T00:00:00Z' },
            [ASSAY_META]: { score, risk: 'high', capabilities: ['exec'], ofThisListing: true },
          },
        },
      ],
      metadata: { count: 1 },
    });
  });

  it('takes the official parameters', async () => {
    expect(await namesAt('/v0.1/servers?version=latest')).toHaveLength(SITE_NAMES.length - 1);
    expect(await namesAt('/v0.1/servers?version=1.0.0&include_deleted=true')).toEqual(SITE_NAMES.toSorted());
    expect(await namesAt('/v0.1/servers?version=2.0.0')).toEqual([]);
    expect(await namesAt('/v0.1/servers?search=%25')).toEqual([]);
    expect(await namesAt('/v0.1/servers?updated_since=2020-01-01T01:00:00+01:00')).toHaveLength(
      SITE_NAMES.length,
    );
    expect(
      (await site.get('/v0.1/servers?updated_since=2020-01-01T00:00:00Z&include_deleted=false')).status,
    ).toBe(400);
    expect((await site.get('/v0.1/servers?updated_since=yesterday')).status).toBe(400);
  });

  it.each(['com.example%2Fweather', 'com.example/weather'])('serves the versions of %s', async (name) => {
    const { servers } = await site.json(`/v0.1/servers/${name}/versions`);
    expect(servers).toMatchObject([{ server: { name: 'com.example/weather' } }]);
    expect(await site.json(`/v0.1/servers/${name}/versions/latest`)).toEqual(servers[0]);
    expect(await site.json(`/v0.1/servers/${name}/versions/1.0.0`)).toEqual(servers[0]);
    expect((await site.get(`/v0.1/servers/${name}/versions/0.9.0`)).status).toBe(404);
  });

  it('drops a result that a publisher wrote for itself', async () => {
    expect((await site.json('/v0.1/servers/com.example%2Fhostile/versions/latest')).server._meta).toEqual({});
  });
});

describe("with an operator's filter", () => {
  it('offers only the servers that pass, on every route', async () => {
    const server = await serve();
    expect(active(await read(server))).toEqual(VETTED_NAMES);
    const { servers } = await (await fetch(`${server.url}/v0.1/servers`)).json();
    expect(servers.map((row) => row.server.name)).toEqual(VETTED_NAMES);
    expect((await fetch(`${server.url}/v0.1/servers/com.example%2Fshell/versions/latest`)).status).toBe(404);
  });

  it('tells an incremental client of the servers that a new filter drops', async () => {
    const lastSync = new Date(Date.now() - 1);
    expect((await read(await serve(), lastSync))['com.example/shell']).toBe('deleted');
  });

  it('tells it of a server whose tools were seen too long ago', async () => {
    let now = daysAhead(0);
    const server = await serve({ now: () => now() });
    now = daysAhead(6);
    expect(await read(server, daysAhead(1)())).toEqual({});
    now = daysAhead(8);
    expect((await read(server, daysAhead(6)()))['com.example/weather']).toBe('deleted');
  });

  it('tells it of a server that drops out, and of its return', async () => {
    const server = await serve();
    for (const [behaviour, status] of [
      ['gated', 'deleted'],
      ['live', 'active'],
    ]) {
      const lastSync = new Date();
      site.changes['com.example/weather'] = { behaviour, tools: DEFAULT_TOOLS };
      await site.run({ only: 'com.example/weather' });
      expect(await read(server, lastSync)).toEqual({ 'com.example/weather': status });
    }
  });

  it('does not vouch for a listing that has changed since it was judged', async () => {
    const server = await serve();
    site.changes.plain = {
      listing: { url: site.urlOf('com.example/shell'), updatedAt: new Date().toISOString() },
    };
    await site.run({ probe: false });
    expect(active(await read(server))).not.toContain('plain');
    expect((await site.json('/v0.1/servers/plain/versions/latest'))._meta[ASSAY_META].ofThisListing).toBe(
      false,
    );
  });
});
