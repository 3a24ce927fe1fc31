import { describe, expect, it } from 'vitest';
import { OFFICIAL_REGISTRY, openCatalog } from '../../../src/catalog/index.js';
import { InputError, UnobservableError } from '../../../src/common/errors.js';
import { registryRow } from '../../support/mock-registry.js';
import { SHORT_TIMEOUT_MS } from '../../support/time.js';
import { registryWith, sync } from './sync.js';

const numbered = (index) => registryRow(`com.example/s${index}`);
const [EARLY, SINCE, LATE] = ['2026-02-01T00:00:00Z', '2026-03-01T00:00:00Z', '2026-04-01T00:00:00Z'];

describe('the address', () => {
  it.each(['', '/', '/v0.1', '/v0.1/', '/v0.1/servers', '/v0.1/servers/#top'])(
    'may end in "%s"',
    (ending) => {
      const { id, kind } = openCatalog(OFFICIAL_REGISTRY + ending);
      expect({ id, kind }).toEqual({ id: `${OFFICIAL_REGISTRY}/v0.1/servers`, kind: 'api' });
    },
  );

  it('keeps its prefix, its version of the API and its query on every page', async () => {
    const registry = await registryWith({ rows: numbered, count: 13, pageSize: 2 });
    const { names } = await sync(`${registry.url}/mirror/v0/servers?search=s1`);
    expect(names).toEqual(['s1', 's10', 's11', 's12'].map((name) => `com.example/${name}`));
    for (const request of registry.requests) {
      expect(request).toMatchObject({
        path: '/mirror/v0/servers',
        query: { search: 's1', version: 'latest' },
      });
    }
  });

  it('sends its password as a header and keeps it out of the id', async () => {
    const registry = await registryWith({ rows: [numbered(0)] });
    const source = registry.url.replace('//', '//reader:p%40ss@');
    await sync(source);
    expect(registry.requests[0].headers.authorization).toBe(`Basic ${btoa('reader:p@ss')}`);
    expect(openCatalog(source).id).toBe(`${registry.url}/v0.1/servers`);
  });

  it.each(['ftp://example.com', 'https://'])('is refused when it is %s', (source) => {
    expect(() => openCatalog(source)).toThrow(InputError);
  });
});

describe('paging', () => {
  it('reads to the last page', async () => {
    const registry = await registryWith({ rows: numbered, count: 250 });
    expect(new Set((await sync(registry.url)).names).size).toBe(250);
    expect(registry.requests).toHaveLength(3);
  });

  it('fetches no page before it is asked for', async () => {
    const registry = await registryWith({ rows: numbered, count: 100_000 });
    for await (const page of openCatalog(registry.url).pages()) if (page.length === 100) break;
    expect(registry.requests).toHaveLength(1);
  });

  it('follows an old next_cursor, past an empty page', async () => {
    const first = { body: { servers: null, metadata: { next_cursor: 'row:1' } } };
    const registry = await registryWith({
      rows: numbered,
      count: 2,
      fault: ({ index }) => index === 0 && first,
    });
    expect((await sync(registry.url)).names).toEqual(['com.example/s1']);
  });

  it('loses no row to a bad one beside it', async () => {
    const deep = registryRow('com.example/deep', {
      extra: JSON.parse(`${'['.repeat(500)}${']'.repeat(500)}`),
    });
    const registry = await registryWith({ rows: [null, deep, numbered(2)] });
    const { names, problems } = await sync(registry.url);
    expect(names).toEqual(['com.example/s2']);
    expect(problems).toEqual([
      { where: 'page 1, row 1', message: 'the row is not a JSON object' },
      { where: 'page 1, row 2', message: 'the row is nested more than 64 deep', name: 'com.example/deep' },
    ]);
  });
});

describe('an incremental sync', () => {
  const rows = [
    registryRow('com.example/still', { updatedAt: EARLY }),
    registryRow('com.example/new', { updatedAt: LATE }),
    registryRow('com.example/gone', { updatedAt: LATE, status: 'deleted' }),
    registryRow('com.example/edited', { version: '2.0.0', updatedAt: EARLY }),
    registryRow('com.example/edited', { isLatest: false, updatedAt: LATE, status: 'deleted' }),
  ];

  it.each([[[]], [['version']]])('gives only changed latest rows when %j is ignored', async (ignores) => {
    const registry = await registryWith({ rows, ignores });
    const { listings } = await sync(registry.url, { updatedSince: new Date(SINCE) });
    expect(listings).toMatchObject([
      { name: 'com.example/new', status: 'active' },
      { name: 'com.example/gone', status: 'deleted' },
      // One of its versions was deleted, so its latest is read again.
      { name: 'com.example/edited', status: 'active', version: '2.0.0' },
    ]);
  });

  it('gives every latest row when updated_since is ignored', async () => {
    const registry = await registryWith({ rows, ignores: ['version', 'updated_since'] });
    const { byName } = await sync(registry.url, { updatedSince: SINCE });
    expect(byName).toMatchObject({ 'com.example/still': {}, 'com.example/edited': { version: '2.0.0' } });
  });

  it('reads the whole list of a registry that flags no rows', async () => {
    const unflagged = (version, updatedAt) =>
      registryRow('com.example/a', { version, updatedAt, isLatest: null });
    const registry = await registryWith({ rows: [unflagged('2.0.0', EARLY), unflagged('1.0.0', LATE)] });
    expect((await sync(registry.url, { updatedSince: SINCE })).listings).toMatchObject([
      { version: '2.0.0' },
    ]);
  });

  it('is not needed to learn of a deletion', async () => {
    const registry = await registryWith({ rows });
    expect((await sync(registry.url)).byName['com.example/gone'].status).toBe('deleted');
  });
});

describe('faults', () => {
  it.each(['reset', 'truncate', 'hang', { status: 500 }, { status: 429 }])(
    'tries again after %j',
    async (fault) => {
      const registry = await registryWith({ rows: numbered, count: 4, pageSize: 2 });
      registry.fault = ({ index }) => index === 1 && fault;
      expect((await sync(registry.url, { timeoutMs: SHORT_TIMEOUT_MS })).names).toHaveLength(4);
      expect(registry.requests.at(-1).query.cursor).toBe('row:2');
    },
  );

  it('waits as long as Retry-After says', async () => {
    const busy = { status: 429, headers: { 'retry-after': '1' } };
    const registry = await registryWith({ rows: [numbered(0)], fault: ({ index }) => index === 0 && busy });
    await sync(registry.url);
    expect(registry.requests[1].at - registry.requests[0].at).toBeGreaterThan(990);
  });

  it.each([
    [{ status: 503 }, /page 2: HTTP 503, after 5 tries/, 6],
    [{ status: 429, headers: { 'retry-after': '3600' } }, /asks for a wait of 3600 s/, 2],
    [{ status: 403, body: { detail: 'no entry' } }, /HTTP 403 \(no entry\)/, 2],
    [{ body: '<html>' }, /not JSON/, 2],
    [{ body: { error: 'oops' } }, /no "servers" list/, 2],
    [{ body: { servers: [], metadata: { nextCursor: 'row:1' } } }, /repeats a cursor/, 2],
    [{ body: { servers: [], metadata: { nextCursor: {} } } }, /cursor that cannot be used/, 2],
  ])('breaks off at %j', async (fault, message, requests) => {
    const registry = await registryWith({ rows: numbered, count: 3, pageSize: 1 });
    registry.fault = ({ index }) => index > 0 && fault;
    const error = await sync(registry.url).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UnobservableError);
    expect(error.message).toMatch(message);
    expect(registry.requests).toHaveLength(requests);
  });

  it('stops waiting when it is interrupted', async () => {
    const registry = await registryWith({
      fault: () => ({ status: 503, headers: { 'retry-after': '100' } }),
    });
    const interruption = new AbortController();
    const onRetry = () => interruption.abort(new Error('stopped'));
    await expect(sync(registry.url, { signal: interruption.signal, onRetry })).rejects.toThrow('stopped');
  });
});
