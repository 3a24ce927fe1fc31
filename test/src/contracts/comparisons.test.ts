import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { latencyOf, withRun } from '../../../src/contracts/history/trends.js';
import { tempDir, tempFile } from '../../support/files.js';
import { data, error, run, serve } from './testing.js';

const contracts = [{ tool: 'get_thing', expect: { keys: ['a'] } }];

describe('latency', () => {
  const runOf = (ms) => ({ file: 'c', passRate: 1, times: new Map([['t', [ms]]]) });
  const after = (times) =>
    times.reduce((past, ms) => withRun(past, runOf(ms)), { target: '', times: [], passRates: [] });

  it.for([
    [[10, 10], 900, null, false],
    [[10, 500, 12], 24, 12, false],
    [[10, 500, 12], 25, 12, true],
    [[1, 1, 1, 1, 50, 50, 50], 90, 50, false],
  ])('after %j, %d ms has the baseline %s', ([times, ms, baselineMs, slow]) => {
    expect(latencyOf(runOf(ms), after(times))).toEqual([{ tool: 't', ms, baselineMs, slow }]);
  });

  it('keeps the last ten', () => {
    expect(after([...Array(12).keys()]).times[0].ms).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
  });

  it('keeps healthy times for each target, gives the trend, and fails nothing', async () => {
    const history = join(tempDir(), 'history.json');
    let value = {};
    const [server, other] = [
      await serve({ get_thing: () => data(value) }),
      await serve({ get_thing: () => data(value) }),
    ];
    const again = (target = server) => run(target, contracts, ['--history', history]);
    expect(await again()).toMatchObject({ latency: [], trend: { earlier: [], change: null } });
    value = { a: 1 };
    expect(await again()).toMatchObject({
      latency: [{ baselineMs: null }],
      trend: { earlier: [0], change: 1 },
    });
    const kept = JSON.parse(readFileSync(history, 'utf8'));
    expect(kept.targets[0].times).toEqual([{ tool: 'get_thing', ms: [expect.any(Number)] }]);
    kept.targets[0].times[0].ms = [0.01, 0.01, 0.01];
    writeFileSync(history, JSON.stringify(kept));
    expect(await again()).toMatchObject({ code: 0, latency: [{ slow: true }] });
    expect(await again(other)).toMatchObject({ latency: [{ slow: false }], trend: { earlier: [] } });
  });

  it.for(['{"format": 1, "targ', '{"format": 2}'])(
    'leaves the history %s as it is, and says so',
    async (content) => {
      const history = tempFile('history.json', content);
      const report = await run(await serve({ get_thing: () => data({ a: 1 }) }), contracts, [
        '--history',
        history,
      ]);
      expect(report).toMatchObject({ code: 0, trend: null, warnings: [expect.stringContaining(history)] });
      expect(readFileSync(history, 'utf8')).toBe(content);
    },
  );
});

describe('parity', () => {
  const here = {
    a: 1,
    rows: [
      { id: 1, tag: 'x' },
      { id: 2, tag: null },
    ],
    meta: { host: 'one' },
  };
  async function against(there, parity = {}) {
    const calls = (get_thing) => ({ get_thing, create_thing: () => data(here) });
    const [first, second] = [await serve(calls(() => data(here))), await serve(calls(there ?? error))];
    if (!there) await second.close();
    const report = await run(first, {
      server: { url: first.url, headers: { Authorization: 'Bearer for-the-first' } },
      parity: { url: second.url, ...parity },
      contracts: [...contracts, { ...contracts[0], tool: 'create_thing' }],
    });
    return { ...report, second };
  }

  it.for([
    [{ a: 2, rows: [{ id: 9, tag: 'y' }], meta: { host: 'two' } }, undefined],
    [{ ...here, rows: [], meta: null }, undefined],
    [{ ...here, a: '1' }, 'of another type there: a'],
    [{ a: 1, rows: [{ id: 1, tag: 'x', new: 1 }] }, 'only here: meta; only there: rows[].new'],
  ])('compares with %j', async ([there, detail]) => {
    const { first, second } = await against(() => data(there));
    expect(first.outcome).toBe(detail ? 'parity_mismatch' : 'healthy');
    expect(first.parity.detail?.replaceAll('"', '')).toBe(detail);
    expect(second.called()).toEqual(['get_thing']);
    expect(JSON.stringify(second.requests)).not.toContain('for-the-first');
  });

  it('leaves out the paths that are meant to differ', async () => {
    expect((await against(() => data({ ...here, meta: { pod: 1 } }), { ignore: ['meta'] })).code).toBe(0);
  });

  it('fails a call that fails only there', async () => {
    for (const result of [error('no such column'), data({ ...here, ok: false })]) {
      expect((await against(() => result, { ignore: ['ok'] })).first.outcome).toBe('parity_mismatch');
    }
  });

  it.for([undefined, (_, { send }) => send(503)])(
    'counts a deployment that is down, case %#',
    async (there) => {
      expect(await against(there)).toMatchObject({ code: 0, passed: 2, parity: { same: 0, unavailable: 1 } });
    },
  );
});

describe('a tool against its route', () => {
  const string = { type: 'string' };
  const object = (properties, required = []) => ({ type: 'object', properties, required });
  const body = { title: string, author: object({ name: string }), state: { enum: ['open', 'shut'] } };
  const documentWith = (Note) => ({
    openapi: '3.0.3',
    paths: {
      '/notes/{id}': {
        parameters: [
          { $ref: '#/components/parameters/Id' },
          { name: 'X-Trace', in: 'header', schema: string },
        ],
        put: { operationId: 'putNote', requestBody: { $ref: '#/components/requestBodies/Note' } },
      },
    },
    components: {
      parameters: { Id: { name: 'id', in: 'path', schema: string } },
      requestBodies: {
        Note: { content: { 'application/json': { schema: { $ref: '#/components/schemas/Note' } } } },
      },
      schemas: { Note },
    },
  });
  const NOTE = { allOf: [object(body), object({ createdAt: { ...string, readOnly: true } })] };
  async function compare(inputSchema, mapping = 'putNote', document = documentWith(NOTE), routes = {}) {
    const server = await serve(
      { put_note: error },
      { definitions: { put_note: { inputSchema } }, routes: { '/api.json': document, ...routes } },
    );
    const report = await run(server, {
      openapi: { document: `${server.origin}/api.json`, operations: { put_note: mapping } },
    });
    expect(server.called()).toEqual([]);
    return report;
  }
  const SAME = object({ id: string, ...body }, ['id']);

  it('agrees through $ref, by method and path too', async () => {
    expect((await compare(SAME, 'PUT /notes/{id}')).outcomes).toEqual(['healthy']);
  });

  it('says what only the tool has, what only the route has, and what differs', async () => {
    const { first } = await compare(
      object({ id: { type: 'integer' }, colour: string, author: object({}), state: { enum: ['open'] } }),
    );
    expect(first).toMatchObject({
      outcome: 'schema_drift',
      route: { onlyInTool: ['colour'], onlyInRoute: ['title', 'author.name'] },
    });
    expect(first.route.different).toEqual([
      'only the route requires id',
      'id is integer in the tool, and string in the route',
      'state is "open" in the tool, and "open" or "shut" in the route',
    ]);
  });

  it('knows renamed, ignored and wrapped parameters', async () => {
    const schema = object({ note_id: string, dry_run: string, body: object(body) }, ['note_id']);
    const mapping = { operation: 'putNote', rename: { note_id: 'id' }, ignore: ['dry_run'] };
    expect((await compare(schema, mapping)).outcomes).toEqual(['healthy']);
  });

  it('follows a reference to another file', async () => {
    const routes = { '/parts.json': { Note: { $ref: '#/Real' }, Real: NOTE } };
    expect(
      (await compare(SAME, 'putNote', documentWith({ $ref: 'parts.json#/Note' }), routes)).outcomes,
    ).toEqual(['healthy']);
  });

  it.for(['#/nowhere', 'file:///etc/passwd', 'https://other.test/x.json'])(
    'does not pass over %s',
    async ($ref) => {
      const { first } = await compare(object({ id: string }, ['id']), 'putNote', documentWith({ $ref }));
      expect(first).toMatchObject({ outcome: 'inconclusive', message: `${$ref} leads nowhere` });
    },
  );

  it('reports an operation that is not there as a mistake in the file', async () => {
    expect(await compare(SAME, 'postNote')).toEqual({
      code: 2,
      stderr: expect.stringMatching(/line 1: .*no operation postNote/),
    });
  });
});
