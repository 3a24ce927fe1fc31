import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { observeTarget } from '../../../src/probes/index.js';
import { unlistedName } from '../../../src/probes/refusals/unknown-tool.js';
import { DEFAULT_TOOLS, mockServer, RpcFault } from '../../support/mock-server.js';
import { SHORT_TIMEOUT_MS } from '../../support/time.js';
import { codesOf, dimensionOf, probeMock, remoteAt, testProber } from './probing.js';

const NOT_CLAIMED = { state: 'missing', reason: 'not_claimed' };
const NOT_ATTEMPTED = { state: 'missing', reason: 'not_attempted' };
const STATEFUL = { era: 'legacy', sessions: true };
const PROMPTS = [{ name: 'plan_trip', description: 'Plans a trip.' }];
const RESOURCES = [{ uri: 'weather://today', name: 'today' }];

const refusing = (code, message) => () => {
  throw new RpcFault(code, message);
};
const ownRequests = ({ requests }) =>
  requests.filter(({ path }) => !/^\/\.well-known\/(?!.*\/mcp$)/.test(path));

describe('a healthy server', () => {
  it.for([
    [{ era: 'modern' }, 'modern', 'streamable-http'],
    [{ era: 'modern', reply: 'sse' }, 'modern', 'streamable-http'],
    [{ era: 'legacy' }, 'legacy', 'streamable-http'],
    [{ ...STATEFUL, reply: 'sse' }, 'legacy', 'streamable-http'],
    [{ transport: 'sse' }, 'legacy', 'sse'],
  ])('%j', async ([options, era, transport]) => {
    const { server, probes, report } = await probeMock({ ...options, pageSize: 1 });
    expect(probes.handshake.value).toMatchObject({ era, transport });
    expect(probes.tools.value).toEqual({ items: DEFAULT_TOOLS, pages: 2, cursorLoop: false });
    expect(probes.unknownTool.value).toMatchObject({ kind: 'rpc_error', rpcCode: -32602 });
    expect(probes.unknownMethod.value).toMatchObject({ kind: 'rpc_error', rpcCode: -32601 });
    expect(probes.malformedRequest.value).toMatchObject({ kind: 'rpc_error', rpcCode: -32600 });
    expect(probes.foreignOrigin.value.httpStatus).toBe(403);
    expect(probes.traffic.value).toEqual({
      transportDeviations: [],
      envelopeDeviations: [],
      serverRequests: [],
    });
    expect(probes.challenge.value).toBeNull();
    expect(report.status).toBe('live');
    expect(dimensionOf(report, 'task_success').points).toBe(4);
    expect(server.toolCalls().map(({ name }) => name)).toEqual(['assay_no_such_tool']);
  });

  it('has its session tested, and ended', async () => {
    const { server, probes } = await probeMock(STATEFUL);
    expect(probes.unknownSession.value.httpStatus).toBe(404);
    expect(server.sessions.size).toBe(0);
  });
});

it('gives a failed TLS handshake as the cause', async () => {
  const { url } = await mockServer();
  const { probes } = await testProber().probeRemote(remoteAt(url.replace('http:', 'https:')));
  expect(probes).toMatchObject({ handshake: { cause: 'tls' }, tls: { cause: 'tls' }, cards: NOT_ATTEMPTED });
});

describe('the request budget', () => {
  it.for([
    ['stateless, with tools', {}, 12, 16],
    ['stateful, with every list', { ...STATEFUL, prompts: PROMPTS, resources: RESOURCES }, 18, 22],
    ['gated', { oauth: true }, 4, 8],
    ['down', { intercept: ({ send }) => send(503) }, 3, 3],
    ['not MCP', { intercept: ({ send }) => send(404) }, 3, 3],
  ])('%s', async ([, options, own, withShared]) => {
    const { server } = await probeMock(options);
    expect(ownRequests(server).length).toBeLessThanOrEqual(own);
    expect(server.requests.length).toBeLessThanOrEqual(withShared);
  });
});

describe('lists', () => {
  it('reads tools that are not declared', async () => {
    const { probes } = await probeMock({ capabilities: {} });
    expect(probes.tools.value.items).toEqual(DEFAULT_TOOLS);
  });

  it('takes "method not found" from a server without tools as no claim', async () => {
    const { server, probes, report } = await probeMock({ tools: null, prompts: PROMPTS });
    expect(probes).toMatchObject({ tools: NOT_CLAIMED, unknownTool: NOT_CLAIMED, resources: NOT_CLAIMED });
    expect(report.status).toBe('live');
    expect(server.toolCalls()).toEqual([]);
  });

  it('takes it as a failure from one that declares them, and then calls nothing', async () => {
    const { server, probes, report } = await probeMock({ tools: null, capabilities: { tools: {} } });
    expect(probes.tools).toMatchObject({ state: 'failed', rpcCode: -32601 });
    expect(report.tools).toBeNull();
    expect(server.toolCalls()).toEqual([]);
  });

  it('takes any other error as a failure, declared or not', async () => {
    const { probes } = await probeMock({
      capabilities: {},
      methods: { 'tools/list': refusing(-32603, 'Oops') },
    });
    expect(probes.tools).toMatchObject({ state: 'failed', cause: 'rpc_error' });
  });

  it('does not demand templates of a server with resources', async () => {
    const methods = { 'resources/templates/list': refusing(-32601, 'Method not found') };
    const { probes, report } = await probeMock({ resources: RESOURCES, methods });
    expect(probes.resources.value.items).toEqual(RESOURCES);
    expect(codesOf(report).filter((code) => code.startsWith('list_'))).toEqual([]);
  });

  it('calls a server that lists nothing empty', async () => {
    expect((await probeMock({ tools: [] })).report).toMatchObject({ status: 'empty', score: null });
  });
});

it('never calls a listed tool, even one named to be called', async () => {
  const tools = ['assay_no_such_tool', 'AssayNoSuchTool-2'].map((name) => ({ ...DEFAULT_TOOLS[1], name }));
  const { server } = await probeMock({ tools });
  expect(server.toolCalls().map(({ name }) => name)).toEqual(['assay_no_such_tool_3']);
  expect(unlistedName([null, 7, {}])).toBe('assay_no_such_tool');
});

describe('throttling', () => {
  it.for(['tools/call', '/mcp/server-card'])('once, at %s, is outlasted', async (step) => {
    let asked = 0;
    const intercept = ({ method, path, send }) =>
      (method === step || path === step) && ++asked === 1 && send(429);
    expect((await probeMock({ intercept })).report.status).toBe('live');
    expect(asked).toBe(2);
  });

  it.for([
    ['a list', ({ method }) => method === 'prompts/list'],
    ['the unknown tool', ({ method }) => method === 'tools/call'],
    ['a card', ({ path }) => path.endsWith('/mcp.json')],
    ['a provoking request', ({ headers }) => headers.origin !== undefined],
  ])('at %s ends the asking', async ([, isThrottled]) => {
    const intercept = (exchange) => isThrottled(exchange) && exchange.send(429, '', { 'retry-after': '600' });
    const { server, report } = await probeMock({ prompts: PROMPTS, intercept });
    expect(report).toMatchObject({ status: 'throttled', score: null });
    expect(server.requests.findIndex(isThrottled)).toBe(server.requests.length - 1);
  });
});

describe('provoking requests', () => {
  it('starts a new session when one of them has ended it', async () => {
    const server = await mockServer(STATEFUL);
    server.set({
      intercept: ({ headers, message, error }) => {
        if (headers.origin) server.sessions.clear();
        return message?.jsonrpc === '0.0' && server.sessions.size === 0 && error(-32001, 'Gone', 404);
      },
    });
    const { probes } = await testProber().probeRemote(remoteAt(server.url));
    expect(probes.malformedRequest.value).toMatchObject({ httpStatus: 400, rpcCode: -32600 });
    expect(probes.traffic.value.transportDeviations).toEqual([]);
    expect(server.sessions.size).toBe(0);
  });

  it.for([401, 403])('does not take a %i to them for a demand to sign in', async (status) => {
    let offended = false;
    const intercept = ({ method, send }) => {
      offended ||= method === 'assay/no_such_method';
      return offended && send(status, 'Unauthorized', { 'www-authenticate': 'Bearer' });
    };
    const { probes, report } = await probeMock({ intercept });
    expect(probes).toMatchObject({ challenge: { value: null }, cards: { state: 'ok' } });
    expect(report.status).toBe('live');
  });

  it('keeps a server live that lists openly and gates all else, and judges no refusal unseen', async () => {
    const methods = ['tools/call', 'assay/no_such_method'];
    const { probes, report } = await probeMock({ oauth: { methods }, checkOrigin: false });
    expect(probes).toMatchObject({ unknownTool: NOT_ATTEMPTED, unknownMethod: NOT_ATTEMPTED });
    expect(probes.challenge.value).toMatchObject({ method: 'tools/call', scheme: 'bearer' });
    expect(probes.foreignOrigin.value.kind).toBe('result');
    expect(report.status).toBe('live');
  });

  it('does not take the lack of ping for a check of the Origin', async () => {
    const intercept = ({ method, error }) => method === 'ping' && error(-32601, 'Method not found', 400);
    const { probes } = await probeMock({ era: 'legacy', checkOrigin: false, intercept });
    expect(probes.foreignOrigin.value).toEqual({ kind: 'result', httpStatus: 200 });
  });

  it('sends none to a server whose tools are gated', async () => {
    const { probes, report } = await probeMock({ oauth: { methods: ['tools/list'] } });
    expect(probes).toMatchObject({ malformedRequest: NOT_ATTEMPTED, issuerMetadata: { state: 'ok' } });
    expect(report).toMatchObject({ status: 'auth_required', tools: null });
  });
});

describe('time', () => {
  // These three only wait, so they run side by side.
  it.concurrent('ends a server that answers each request just in time, for ever', async (context) => {
    const slowPage = async ({ cursor = '0' }) =>
      sleep(SHORT_TIMEOUT_MS / 5, { tools: [], nextCursor: `${Number(cursor) + 1}` });
    const { probes } = await probeMock(
      { methods: { 'tools/list': slowPage } },
      { timeoutMs: SHORT_TIMEOUT_MS },
      context,
    );
    expect(probes.tools).toMatchObject({ fault: 'theirs', cause: 'timeout' });
    expect(probes.cards).toEqual(NOT_ATTEMPTED);
  });

  it.concurrent('does not count the wait in our own queues', async (context) => {
    let waits = 0;
    const pacer = { wait: () => (++waits === 2 ? sleep(6.5 * SHORT_TIMEOUT_MS) : undefined), slowDown() {} };
    const { probes } = await probeMock({}, { timeoutMs: SHORT_TIMEOUT_MS, pacer }, context);
    expect(Object.values(probes).filter(({ state }) => state === 'failed')).toEqual([]);
  });

  it.concurrent('stops asking a server that has fallen silent', async (context) => {
    const intercept = ({ method }) => method !== 'server/discover';
    const { server } = await probeMock(
      { intercept, prompts: PROMPTS },
      { timeoutMs: SHORT_TIMEOUT_MS },
      context,
    );
    expect(server.requests.map(({ method }) => method)).toEqual([
      'server/discover',
      'tools/list',
      'prompts/list',
    ]);
  });

  it.for(['server/discover', 'tools/list', '/.well-known/mcp.json'])(
    'ends at %s when interrupted, as our fault',
    async (step) => {
      const interruption = new AbortController();
      const intercept = ({ method, path }) => (method === step || path === step) && !interruption.abort();
      const { probes } = await probeMock({ intercept }, { signal: interruption.signal, timeoutMs: 600_000 });
      expect(Object.values(probes).filter(({ state }) => state === 'failed')).toMatchObject([
        { fault: 'ours' },
      ]);
    },
  );
});

it('sees the same twice, but for the timing, whatever ids and times the server quotes', async () => {
  const noisy = () =>
    `at ${new Date().toISOString()}, trace ${crypto.randomUUID()}, ray 8f1${process.hrtime.bigint()}`;
  const refuse = () => refusing(-32603, noisy())();
  const elicit = () => {
    const elicitationId = crypto.randomUUID();
    const elicitations = [
      { mode: 'url', elicitationId, url: `https://a.example/connect?id=${elicitationId}` },
    ];
    throw new RpcFault(-32042, noisy(), { data: { elicitations } });
  };
  const methods = { 'tools/call': elicit, 'prompts/list': refuse, 'assay/no_such_method': refuse };
  const server = await mockServer({ ...STATEFUL, prompts: PROMPTS, methods });
  const look = async () => ({ ...(await observeTarget(server.url)).endpoints[0].probes, timing: null });
  const first = await look();
  expect(first.prompts.detail).toContain('trace');
  expect(first.traffic.value.serverRequests).toHaveLength(1);
  expect(await look()).toEqual(first);
});
