import { describe, expect, it } from 'vitest';
import { RpcFault } from '../../support/mock-server.js';
import { data, error, resultOf, run, serve, text } from './testing.js';

const fault =
  (code, message, options = {}) =>
  () => {
    throw new RpcFault(code, message, options);
  };
const SKY = { outputSchema: { type: 'object', properties: { sky: { type: 'string' } }, required: ['sky'] } };

describe('status', () => {
  it.for([
    ['a result', () => text('fine'), 'healthy'],
    ['a document about errors', () => text('How to fix 401 Unauthorized errors'), 'healthy'],
    ['an empty error field', () => data({ error: null, rows: 1 }), 'healthy'],
    ['a count that could be a status', () => text('404 notes in total'), 'healthy'],
    ['a figure about errors', () => text('Error rate: 0.1%'), 'healthy'],
    ['a record with a status', () => data({ url: 'x', status: 404 }), 'healthy'],
    ['a thrown error as text', () => text('TypeError: x is undefined'), 'unexpected_error'],
    ['errors with no data', () => data({ errors: [{ message: 'boom' }], data: null }), 'unexpected_error'],
    ['a status alone', () => data({ status: 500, message: 'Oops' }), 'unexpected_error'],
    ['a refusal alone', () => data({ message: 'Forbidden' }), 'tier_drift'],
    ['isError', () => error('the disk is full'), 'unexpected_error'],
    ['a JSON-RPC error', fault(-32603, 'boom'), 'unexpected_error'],
    ['HTTP 500', (_, exchange) => exchange.send(500, 'oops'), 'unexpected_error'],
    ['an error inside a success', () => data({ error: 'boom' }), 'unexpected_error'],
    ['error text inside a success', () => text('Error: the database is down'), 'unexpected_error'],
    ['a null result', (_, exchange) => exchange.result(null), 'invalid_result'],
    ["a read's empty content", () => ({ content: [] }), 'invalid_result'],
    ['content with no type', () => ({ content: [{ text: 'x' }] }), 'invalid_result'],
    ['silence', () => new Promise(() => undefined), 'no_answer'],
  ])('success, given %s', async ([name, handler, outcome]) => {
    const timeout = name === 'silence' ? '100ms' : undefined;
    expect((await resultOf(handler, { timeout, expect: { status: 'success' } })).outcome).toBe(outcome);
  });

  it.for([
    [() => error('No such TOWN'), { message: 'no such town' }, 'healthy'],
    [fault(-32602, 'bad town'), { message: 'town', code: -32602 }, 'healthy'],
    [() => error('{"reason": "x"}'), { keys: ['reason'] }, 'healthy'],
    [fault(-32603, 'bad town'), { message: 'town', code: -32602 }, 'wrong_error'],
    [() => error('the disk is full'), { message: 'no such town' }, 'wrong_error'],
    [() => error('{"other": "x"}'), { keys: ['reason'] }, 'wrong_error'],
    [() => error('Unauthorized'), { message: 'no such town' }, 'tier_drift'],
    [() => text('no such town'), { message: 'no such town' }, 'unexpected_success'],
  ])('an expected error, case %#', async ([handler, asserted, outcome]) => {
    expect((await resultOf(handler, { expect: { status: 'error', ...asserted } })).outcome).toBe(outcome);
  });
});

describe('keys, types and values', () => {
  const value = { sky: 'grey', wind: { knots: 4.5 }, days: [{ high: 3 }, { high: null }], none: [] };

  it.for([
    [{ keys: ['sky', 'wind.knots', 'days[].high', 'days[1]'] }, 'healthy'],
    [{ types: { sky: 'string', 'days[].high': ['integer', 'null'], $: 'object' } }, 'healthy'],
    [
      { values: { wind: { knots: 4.5 } }, contains: { high: 3 }, lacks: { high: 9 }, text: 'grey' },
      'healthy',
    ],
    [{ keys: ['rain'] }, 'missing_keys'],
    [{ keys: ['constructor'] }, 'missing_keys'],
    [{ keys: ['none[].high'] }, 'missing_keys'],
    [{ types: { rain: 'number' } }, 'missing_keys'],
    [{ in: 'days', lacks: { hihg: 3 } }, 'missing_keys'],
    [{ types: { 'wind.knots': 'integer' } }, 'wrong_type'],
    [{ types: { 'days[].high': 'number' } }, 'wrong_type'],
    [{ types: { days: 'object' } }, 'wrong_type'],
    [{ values: { sky: 'blue' } }, 'wrong_value'],
    [{ contains: { high: 9 } }, 'wrong_value'],
    [{ text: 'blue' }, 'wrong_value'],
    [{ lacks: { high: 3 } }, 'still_present'],
  ])('%j is %s', async ([asserted, outcome]) => {
    expect((await resultOf(() => data(value), { expect: asserted })).outcome).toBe(outcome);
  });

  it.for([
    [{ keys: ['items', 'ok'] }, 'unexpected_error'],
    [{ values: { ok: false } }, 'healthy'],
    [{ keys: ['items'], errorInside: true }, 'healthy'],
  ])('an error beside the data is, for %j, %s', async ([asserted, outcome]) => {
    expect(
      (await resultOf(() => data({ ok: false, error: 'down', items: [] }), { expect: asserted })).outcome,
    ).toBe(outcome);
  });

  it.for([
    [{ note_id: 7 }, 'missing_keys'],
    [{ id: 7 }, 'still_present'],
    ['hunter2', 'still_present'],
    ['hunter', 'healthy'],
  ])('lacks: %j is %s', async ([lacks, outcome]) => {
    const items = [{ id: '7', tags: [], note: 'it is hunter2' }];
    expect((await resultOf(() => data({ items }), { expect: { lacks } })).outcome).toBe(outcome);
  });

  it('reads JSON in a text item', async () => {
    expect((await resultOf(() => text('{"sky": 1}'), { expect: { keys: ['sky'] } })).outcome).toBe('healthy');
  });

  it.for([
    [data({ sky: 'grey' }), 'healthy'],
    [data({ rain: 1 }), 'missing_keys'],
    [data({ sky: 1 }), 'wrong_type'],
    [text('{"sky": "grey"}'), 'invalid_result'],
  ])('holds %j to the output schema', async ([result, outcome]) => {
    expect((await resultOf(() => result, {}, SKY)).outcome).toBe(outcome);
  });

  it("lets a contract's own keys win over the output schema", async () => {
    expect((await resultOf(() => data({ rain: 1 }), { expect: { keys: ['rain'] } }, SKY)).outcome).toBe(
      'healthy',
    );
  });
});

describe('what is no pass', () => {
  const calls = { get_thing: () => data({ a: 1 }), get_other: () => data({}), get_third: () => data({}) };
  const healthy = { tool: 'get_thing', expect: { keys: ['a'] } };

  it.for([{}, { expect: {} }, { expect: { keys: [] } }])(
    '%j asserts nothing, and is not called',
    async (given) => {
      const server = await serve(calls, { definitions: { get_thing: { outputSchema: { type: 'object' } } } });
      const { outcomes, code } = await run(server, [{ tool: 'get_thing', ...given }]);
      expect([outcomes, code, server.called()]).toEqual([['contract_gap'], 1, []]);
    },
  );

  it('counts a skip apart, and lists the tools with no contract', async () => {
    const server = await serve(calls);
    const report = await run(server, [healthy, { tool: 'get_other', skip: 'it needs a licence' }]);
    expect(report).toMatchObject({
      code: 0,
      passed: 1,
      failed: 0,
      skipped: 1,
      passRate: 0.5,
      uncovered: ['get_third'],
    });
    expect(server.called()).toEqual(['get_thing']);
  });

  it('fails those under --require-all', async () => {
    const report = await run(await serve(calls), [healthy], ['--require-all']);
    expect([report.code, report.outcomes]).toEqual([1, ['healthy', 'uncovered', 'uncovered']]);
  });

  it('does not pass over an output schema that could not be read', async () => {
    const server = await serve(calls, { methods: { 'tools/list': fault(-32603, 'boom') } });
    expect((await run(server, [{ tool: 'get_thing', expect: { status: 'success' } }])).outcomes).toEqual([
      'inconclusive',
    ]);
  });

  it('fails a lifecycle whose last step asserts nothing', async () => {
    expect((await run(await serve(calls), [{ steps: [healthy, { tool: 'get_other' }] }])).outcomes).toEqual([
      'contract_gap',
    ]);
  });

  it('fails a tool that is not listed', async () => {
    expect((await run(await serve(calls), [{ ...healthy, tool: 'get_lost' }])).outcomes).toEqual([
      'tool_missing',
    ]);
  });

  it('exits with 3 when the server is down, and does not call it covered', async () => {
    const server = await serve(calls);
    await server.close();
    const report = await run(server, [healthy]);
    expect(report).toMatchObject({
      code: 3,
      outcomes: ['unreachable'],
      reachable: false,
      uncovered: null,
      trend: null,
    });
  });
});
