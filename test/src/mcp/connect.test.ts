import { describe, expect, it } from 'vitest';
import { SHORT_TIMEOUT_MS } from '../../support/time.js';
import { drip, failure, flood, serve } from '../net/servers.js';
import { clientOf, deviationsOf, event, GREETING, JSON_TYPE, scripted } from './scripted-server.js';

const always = (handler) => scripted({ '*': handler }, {});
const rpcError = (code, message, data) => ({ error: { code, message, data } });
const DISCOVERED = { supportedVersions: ['2026-07-28'], capabilities: {}, ttlMs: 0, cacheScope: 'public' };

describe('finding the era', () => {
  it.each([
    ['a 500', ({ send }) => send(500)],
    ['a 401', ({ send }) => send(401)],
    ['an empty result', ({ reply }) => reply({ result: {} })],
    ['a dropped connection', ({ response }) => response.destroy()],
    [
      'a result that names older revisions',
      ({ reply }) => reply({ result: { ...DISCOVERED, supportedVersions: ['2025-11-25'] } }),
    ],
  ])('goes on to initialize after %s, and holds nothing against the server', async (_name, discover) => {
    const client = await clientOf(await scripted({ 'server/discover': discover }));
    expect(client.handshake).toMatchObject({ era: 'legacy', serverInfo: { name: 'kiln' } });
    expect([deviationsOf(client), client.challenge()]).toEqual([[], null]);
  });

  it('picks from the revisions that a -32022 offers', async () => {
    const server = await scripted({
      'server/discover': ({ reply }) =>
        reply(rpcError(-32022, 'No', { supported: ['2099-01-01', '2025-03-26'] }), 400),
    });
    await clientOf(server);
    expect(server.sent('initialize')[0].params.protocolVersion).toBe('2025-03-26');
  });

  it('takes -32022 as evidence of MCP when nothing else works', async () => {
    const discover = ({ reply }) => reply(rpcError(-32022, 'No', { supported: ['2099-01-01'] }), 400);
    await expect(
      clientOf(await scripted({ 'server/discover': discover, '*': ({ send }) => send(404) }, {})),
    ).rejects.toMatchObject({
      failure: { cause: 'unsupported_version', detail: expect.stringContaining('2099-01-01') },
    });
  });

  it('says where a redirect led, and goes there directly from then on', async () => {
    const server = await always(({ path, send, reply }) =>
      path === '/' ? send(308, '', { location: '/v2' }) : reply({ result: DISCOVERED }),
    );
    const client = await clientOf(server);
    await client.request('server/discover');
    expect(client.handshake).toMatchObject({ era: 'modern', redirectedTo: `${server.url}/v2` });
    expect(server.requests.map(({ url }) => url)).toEqual(['/', '/v2', '/v2']);
  });
});

describe('the body before the status', () => {
  const page = '<html><a>Sign in required</a> MCP tools/list</html>';

  it.each([
    ['a bare 401', ({ send }) => send(401), 'auth_required'],
    ['a demand for a token under 400', ({ send }) => send(400, { error: 'missing_token' }), 'auth_required'],
    [
      'a demand for a key under 200',
      ({ reply }) => reply(rpcError(-32000, 'API key is required')),
      'auth_required',
    ],
    ['a 403 in JSON', ({ send }) => send(403, { message: 'Forbidden' }), 'auth_required'],
    ['a 402', ({ send }) => send(402, { accepts: [] }), 'payment_required'],
    ["a firewall's 403", ({ send }) => send(403, page), 'http_error'],
    ['a 403 about the Host header', ({ send }) => send(403, 'Invalid Host header'), 'http_error'],
    ['a web page', ({ send }) => send(200, page), 'not_mcp'],
    ['an endless web page', ({ response }) => flood(response, page), 'not_mcp'],
    ["an API's index", ({ send }) => send(200, { name: 'api', note: 'authentication required' }), 'not_mcp'],
    ['a long manual', ({ send }) => send(200, 'An API key is required. '.repeat(99)), 'not_mcp'],
    [
      'a 401 that breaks off',
      ({ response }) => response.writeHead(401).write('{', () => response.destroy()),
      'auth_required',
    ],
    ['an echo', ({ send, id, method }) => send(200, { jsonrpc: '2.0', id, method }), 'not_mcp'],
    ['another JSON-RPC service', ({ reply }) => reply(rpcError(-32601, 'Unknown')), 'not_mcp'],
    ['a parse error about a token', ({ send }) => send(400, 'Invalid or unexpected token'), 'not_mcp'],
    ['a 501', ({ send }) => send(501), 'not_mcp'],
    ['a 503', ({ send }) => send(503), 'server_error'],
    ['a long Retry-After', ({ send }) => send(429, '', { 'retry-after': '3600' }), 'throttled'],
    ['JSON 100,000 deep', ({ send }) => send(200, '['.repeat(1e5), JSON_TYPE), 'too_deep'],
    ['an endless event', ({ stream }) => flood(stream(), `data: ${'x'.repeat(65_536)}`), 'too_large'],
  ])('reads %s', async (_name, handler, cause) => {
    await expect(clientOf(await always(handler))).rejects.toMatchObject(failure(cause));
  });

  it.each([
    ['silence', () => undefined],
    ['endless comments', ({ stream }) => drip(stream(), ': wait\n\n')],
  ])('gives up on %s', async (_name, handler) => {
    await expect(clientOf(await always(handler), { timeoutMs: 50 })).rejects.toMatchObject(
      failure('timeout'),
    );
  });

  it('accepts a valid result under 400, and notes it', async () => {
    const client = await clientOf(
      await scripted({ initialize: ({ reply }) => reply({ result: GREETING }, 400) }),
    );
    expect(deviationsOf(client)).toEqual(['result_under_error_status']);
  });

  it('keeps the challenge of a failed handshake, and none of our secrets', async () => {
    const server = await always(({ send, headers }) =>
      send(401, `No: ${headers.authorization.slice(7)}`, {
        'www-authenticate': ['Basic realm=a', 'Bearer scope="read write"'],
      }),
    );
    const credentials = { origin: server.url, bearer: async () => 'token-of-ours' };
    await expect(clientOf(server, { credentials })).rejects.toMatchObject({
      message: 'HTTP 401: No: [redacted]',
      challenge: {
        httpStatus: 401,
        method: 'initialize',
        scheme: 'bearer',
        parameters: { scope: 'read write' },
      },
    });
  });
});

describe('HTTP+SSE', () => {
  function sseServer({ endpoint = '/inbox', lineEnd = '\n' } = {}) {
    let events = null;
    const write = (text) => events.write(text.replaceAll('\n', lineEnd));
    const onPost = ({ path, id, method, send }) => {
      send(path === '/inbox' ? 202 : 405);
      if (path !== '/inbox' || id === undefined) return;
      if (method === 'quit') events.end();
      else write(`data: noise\n\n${event({ id, result: GREETING })}`);
    };
    const onGet = ({ stream }) => {
      events = stream();
      write(`event: endpoint\ndata: ${endpoint}\n\n`);
    };
    return scripted({ GET: onGet, POST: onPost }, {});
  }

  it.each(['\n', '\r\n', '\r'])('is found after a 405, with lines that end in %j', async (lineEnd) => {
    const client = await clientOf(await sseServer({ lineEnd }));
    expect(client.handshake.transport).toBe('sse');
    expect(deviationsOf(client)).toEqual(['invalid_event_data']);
  });

  it('is tried first when declared, and fails at once when its stream ends', async () => {
    const server = await sseServer();
    const client = await clientOf(server, { transport: 'sse' });
    expect(server.sent('server/discover')).toEqual([]);
    expect(await client.request('quit')).toMatchObject(failure('reset'));
    expect(await client.request('ping')).toMatchObject(failure('reset'));
  });

  it('does not follow an endpoint to a private address', async () => {
    const inner = await serve();
    await expect(clientOf(await sseServer({ endpoint: inner.url }))).rejects.toMatchObject(
      failure('private_address'),
    );
    expect(inner.sockets).toHaveLength(0);
  });

  it('gives way to Streamable HTTP when the declared stream names no endpoint', async () => {
    const server = await scripted({ GET: ({ stream }) => stream().write(': open\n\n') });
    const client = await clientOf(server, { transport: 'sse', timeoutMs: SHORT_TIMEOUT_MS });
    expect(client.handshake.transport).toBe('streamable-http');
  });
});
