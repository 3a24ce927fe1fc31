import { describe, expect, it } from 'vitest';
import { MAX_LIST_PAGES, readReply, StreamableHttpTransport } from '../../../src/mcp/index.js';
import { failure, client as httpClient } from '../net/servers.js';
import { clientOf, deviationsOf, event, GREETING, JSON_TYPE, scripted } from './scripted-server.js';

const NO_TOOLS = { result: { tools: [] } };

async function listing(handler, handlers = {}) {
  const server = await scripted({ 'tools/list': handler, ...handlers });
  const client = await clientOf(server);
  return { server, client, list: await client.list('tools') };
}

describe('lists', () => {
  const paged =
    (pages) =>
    ({ params, reply }) =>
      reply({ result: pages[params?.cursor ?? 'first'] });

  it('follows an empty cursor, and keeps odd items and unknown keys', async () => {
    const { list } = await listing(
      paged({
        first: { tools: [{ name: 'a', extra: 1 }], nextCursor: '' },
        '': { tools: [null, [7]], nextCursor: null },
      }),
    );
    expect(list.value).toEqual({
      items: [{ name: 'a', extra: 1 }, null, [7]],
      pages: 2,
      cursorLoop: false,
      oddPage: { nextCursor: null },
    });
  });

  it('stops at a cursor that comes again, with each item once', async () => {
    const { list } = await listing(
      paged({
        first: { tools: ['a'], nextCursor: 'b' },
        b: { tools: ['b'], nextCursor: 'c' },
        c: { tools: ['a', 'c'], nextCursor: 'b' },
      }),
    );
    expect(list.value).toEqual({ items: ['a', 'b', 'c'], pages: 3, cursorLoop: true });
  });

  it('stops cursors that never end', async () => {
    const { list, server } = await listing(({ id, reply }) =>
      reply({ result: { tools: [], nextCursor: `p${id}` } }),
    );
    expect(list).toMatchObject({ state: 'failed', cause: 'too_many_pages' });
    expect(server.sent('tools/list')).toHaveLength(MAX_LIST_PAGES);
  });

  it.each([
    [
      '50,000 tools',
      ({ reply }) => reply({ result: { tools: Array(50_000).fill({ name: 'a' }) } }),
      'too_many_items',
    ],
    [
      'heavy pages',
      ({ id, reply }) => reply({ result: { tools: ['x'.repeat(9e6)], nextCursor: `p${id}` } }),
      'too_large',
    ],
    ['a result with no array', ({ reply }) => reply({ result: {} }), 'invalid_reply'],
    ['a null result', ({ reply }) => reply({ result: null }), 'invalid_reply'],
    [
      'a second page that fails',
      ({ params, reply, send }) =>
        params ? send(502) : reply({ result: { tools: ['a'], nextCursor: 'b' } }),
      'server_error',
    ],
    [
      'a rate limit under 200',
      ({ reply }) => reply({ error: { code: -32000, message: 'Rate limit exceeded' } }),
      'throttled',
    ],
    ['a gate', ({ send }) => send(401), 'auth_required'],
  ])('never gives a part or an empty list for %s', async (_name, handler, cause) => {
    expect((await listing(handler)).list).toMatchObject({ state: 'failed', fault: 'theirs', cause });
  });
});

describe('deviations', () => {
  it.each([
    ['missing_jsonrpc', ({ id, send }) => send(200, { id, ...NO_TOOLS })],
    ['wrong_id', ({ reply }) => reply({ id: 'other', ...NO_TOOLS })],
    ['result_and_error', ({ reply }) => reply({ error: null, ...NO_TOOLS })],
    ['missing_result', ({ reply }) => reply({})],
    ['result_not_object', ({ reply }) => reply({ result: [] })],
    ['malformed_error', ({ reply }) => reply({ error: 'broken' })],
    ['unrequested_batch', ({ id, send }) => send(200, [{ jsonrpc: '2.0', id, ...NO_TOOLS }])],
    ['invalid_cursor', ({ reply }) => reply({ result: { tools: [], nextCursor: 2 } })],
    ['wrong_content_type', ({ id, send }) => send(200, event({ id, ...NO_TOOLS }).trim(), JSON_TYPE)],
    ['invalid_event_data', ({ id, stream }) => stream().end(`data: hello\n\n${event({ id, ...NO_TOOLS })}`)],
  ])('records %s, once', async (code, handler) => {
    const { client } = await listing(handler);
    await client.list('tools');
    expect(deviationsOf(client)).toEqual([code]);
  });

  it.each([
    [['notification_not_202'], { 'notifications/initialized': ({ send }) => send(200, {}) }],
    [['notification_not_accepted'], { 'notifications/initialized': ({ send }) => send(400) }],
    [
      ['incomplete_handshake'],
      { initialize: ({ reply }) => reply({ result: { ...GREETING, protocolVersion: 'a\r\nb' } }) },
    ],
    [
      ['invalid_session_id'],
      { initialize: ({ reply }) => reply({ result: GREETING }, 200, { 'mcp-session-id': 'a b' }) },
    ],
    [
      ['session_in_stateless_revision', 'missing_cache_fields', 'incomplete_handshake'],
      {
        'server/discover': ({ reply }) =>
          reply({ result: { capabilities: {} } }, 200, { 'mcp-session-id': 's' }),
      },
    ],
  ])('records %j in a handshake, and goes on', async (codes, handlers) => {
    const { client, list } = await listing(({ reply }) => reply(NO_TOOLS), handlers);
    expect([list.state, deviationsOf(client)]).toEqual(['ok', codes]);
  });

  it('records nothing of a provoked answer', async () => {
    const client = await clientOf(await scripted({ odd: ({ reply }) => reply({ id: 0, error: 'no' }, 401) }));
    expect(await client.request('odd', {}, { provoking: true })).toMatchObject({
      challenge: { httpStatus: 401 },
    });
    expect([deviationsOf(client), client.challenge(), client.latencies().length]).toEqual([[], null, 1]);
  });
});

describe('calls', () => {
  it.each([
    [({ reply }) => reply({ result: null }), { kind: 'result', result: null }, 'invalid_reply'],
    [({ reply }) => reply({}), { kind: 'missing_result' }, 'invalid_reply'],
    [
      ({ reply }) => reply({ error: { code: -32602, message: 'Missing token' } }),
      { error: { code: -32602 } },
      'rpc_error',
    ],
    [
      ({ send }) => send(502, 'Bad gateway'),
      { kind: 'not_json_rpc', text: 'Bad gateway', httpStatus: 502 },
      'server_error',
    ],
    [({ send }) => send(429), { kind: 'failed', httpStatus: 429 }, 'throttled'],
    [({ response }) => response.destroy(), { kind: 'failed' }, 'reset'],
  ])('gives the raw outcome, and never sends twice (%#)', async (handler, expected, cause) => {
    const server = await scripted({ 'tools/call': handler });
    const outcome = await (await clientOf(server)).callTool('pay', {});
    expect(outcome).toMatchObject(expected);
    expect(readReply(outcome).failure.cause).toBe(cause);
    expect(server.sent('tools/call')).toHaveLength(1);
  });

  it('cancels a call that times out', async () => {
    const server = await scripted({ 'tools/call': () => undefined });
    expect(await (await clientOf(server)).callTool('slow', {}, { timeoutMs: 50 })).toMatchObject(
      failure('timeout'),
    );
    await expect
      .poll(() => server.sent('notifications/cancelled'))
      .toMatchObject([{ params: { requestId: 2 } }]);
  });

  it('takes an interruption as our own fault', async () => {
    const controller = new AbortController();
    const client = await clientOf(await scripted({ slow: () => controller.abort() }));
    expect(await client.request('slow', {}, { signal: controller.signal })).toMatchObject(
      failure('internal', 'ours'),
    );
  });

  it('backs off after a 429 and tries again', async () => {
    let tries = 0;
    const { list } = await listing(({ send, reply }) => (tries++ === 0 ? send(429) : reply(NO_TOOLS)));
    expect([list.state, tries]).toEqual(['ok', 2]);
  });
});

describe('sessions and streams', () => {
  it('renews a lost session, and ends it on closing', async () => {
    let sessions = 0;
    const { server, client, list } = await listing(
      ({ headers, reply, send }) => (headers['mcp-session-id'] === 's2' ? reply(NO_TOOLS) : send(404)),
      { initialize: ({ reply }) => reply({ result: GREETING }, 200, { 'mcp-session-id': `s${++sessions}` }) },
    );
    await client.close();
    expect([list.state, deviationsOf(client)]).toEqual(['ok', ['session_lost']]);
    expect(server.messages.at(-1)).toMatchObject({
      httpMethod: 'DELETE',
      headers: { 'mcp-session-id': 's2', 'mcp-protocol-version': '2025-11-25' },
    });
  });

  it.each([
    ['closes', (response, text) => response.end(text)],
    [
      'breaks in mid-event',
      (response, text) => response.write(`${text}data: {"cut`, () => response.destroy()),
    ],
  ])('resumes a stream that %s', async (_name, stop) => {
    const { list, server } = await listing(({ stream }) => stop(stream(), 'id: e1\nretry: 5\ndata:\n\n'), {
      GET: ({ stream }) => stream().write(event({ id: 2, result: { tools: ['late'] } })),
    });
    expect(list.value.items).toEqual(['late']);
    expect(server.messages.at(-1).headers['last-event-id']).toBe('e1');
  });

  it('answers ping, refuses other requests, and records both', async () => {
    const asks =
      event({ id: 'p', method: 'ping' }) + event({ id: 'r', method: 'roots/list', params: { a: 1 } });
    const { server, client } = await listing(
      ({ id, stream }) => stream().end(asks + event({ id, ...NO_TOOLS })),
      {
        '*': ({ send }) => send(202),
      },
    );
    const answerTo = (id) => () => server.messages.find((message) => message.id === id);
    await expect.poll(answerTo('p')).toMatchObject({ result: {} });
    await expect.poll(answerTo('r')).toMatchObject({ error: { code: -1 } });
    expect(client.traffic().serverRequests[1]).toEqual({
      method: 'roots/list',
      via: 'request',
      during: 'tools/list',
      params: { a: 1 },
    });
  });

  it.each([
    [
      { result: { resultType: 'input_required', inputRequests: { a: { method: 'roots/list' } } } },
      'roots/list',
      'input_required',
    ],
    [
      { error: { code: -32021, message: 'No', data: { requiredCapabilities: { sampling: {} } } } },
      'sampling/createMessage',
      'error',
    ],
    [
      { error: { code: -32042, message: 'No', data: { elicitations: [{ mode: 'url' }] } } },
      'elicitation/create',
      'error',
    ],
  ])('records an ask in an answer (%#)', async (fields, method, via) => {
    const { client } = await listing(({ reply }) => reply(fields));
    expect(client.traffic().serverRequests).toMatchObject([{ method, via, during: 'tools/list' }]);
  });

  it('relays through a bare transport, which answers nothing itself', async () => {
    const server = await scripted({
      ping: ({ stream }) =>
        stream().end(event({ id: 'p', method: 'ping' }) + event({ id: 'mine', result: {} })),
    });
    const received = [];
    const listener = { onMessage: (...arrival) => received.push(arrival) };
    const transport = new StreamableHttpTransport({ kind: 'http', url: server.url }, httpClient(), listener);
    const { reply } = await transport.send({ jsonrpc: '2.0', id: 'mine', method: 'ping' });
    expect(reply.id).toBe('mine');
    expect(received).toMatchObject([[{ id: 'p', method: 'ping' }, 'ping']]);
    await transport.close();
    expect(server.messages).toHaveLength(1);
  });
});
