import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { connect } from '../../../src/mcp/index.js';
import { checkServer } from '../../../src/probes/index.js';
import { DEFAULT_TOOLS, mockServer, RpcFault } from '../../support/mock-server.js';
import { dimensionOf, probeMock } from './probing.js';

const CASES = JSON.parse(
  readFileSync(new URL('../../fixtures/cases/handshakes.json', import.meta.url), 'utf8'),
);
const ONE_TOOL = { era: 'legacy', tools: DEFAULT_TOOLS.slice(0, 1) };
const GREETING = {
  protocolVersion: '2025-06-18',
  capabilities: { tools: {} },
  serverInfo: { name: 'a', version: '1' },
};
const LATE_SERVER = `let tools = [];
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  if (method === 'notifications/initialized') return setTimeout(() => {
    tools = ${JSON.stringify(ONE_TOOL.tools)};
    send({ method: 'notifications/tools/list_changed' });
  }, 300);
  if (method === 'tools/list') return send({ id, result: { tools } });
  if (method !== 'initialize') return send({ id, error: { code: -32601, message: 'Method not found' } });
  send({ id, result: { ...${JSON.stringify(GREETING)}, capabilities: { tools: { listChanged: true } } } });
});`;

const deviationsOf = (report) => dimensionOf(report, 'envelope').evidence.deviations.map(({ code }) => code);

it(CASES[0].right, async () => {
  const { report } = await probeMock({
    ...ONE_TOOL,
    sessions: true,
    intercept({ method, headers, response, error }) {
      if (method !== 'initialize')
        return headers.cookie !== 'replica=a; b=2' && error(-32001, 'Session not found', 404);
      response.setHeader('set-cookie', ['replica=a; Expires=Wed, 21 Oct 2099 07:28:00 GMT', 'b=2; HttpOnly']);
    },
  });
  expect(report).toMatchObject({ status: 'live', tools: { length: 1 } });
});

it('sends a cookie to no other origin, and in no other session', async () => {
  const server = await mockServer();
  const front = await mockServer({
    intercept: ({ send }) => send(307, '', { location: server.url, 'set-cookie': 'front=1' }),
  });
  const { report } = await probeMock(
    { intercept: ({ send }) => send(307, '', { location: front.url }) },
    { allowPrivate: true },
  );
  expect(report.status).toBe('live');
  expect(front.requests.slice(0, 2).map(({ headers }) => headers.cookie)).toEqual([undefined, 'front=1']);
  expect(server.requests.filter(({ headers }) => headers.cookie)).toEqual([]);
  const before = front.requests.length;
  await checkServer(front.url, { allowPrivate: true });
  expect(front.requests[before].headers.cookie).toBeUndefined();
});

it(CASES[1].right, async () => {
  const { report, server, probes } = await probeMock({
    intercept({ path, origin, send }) {
      if (path === '/login') return send(200, '<html></html>', { 'content-type': 'text/html' });
      if (path === '/.well-known/gate-resource/mcp')
        return send(200, { resource: `${origin}/mcp`, authorization_servers: [origin] });
      const challenge = `Edge-Access resource_metadata="${origin}/.well-known/gate-resource/mcp"`;
      return path === '/mcp' && send(302, '', { location: '/login', 'www-authenticate': challenge });
    },
  });
  expect(report.status).toBe('auth_required');
  expect(probes.resourceMetadata).toMatchObject({ value: { body: { resource: server.url } } });
  expect(server.requests.map(({ path }) => path)).not.toContain('/login');
});

it(CASES[2].right, async () => {
  const initialize = ({ protocolVersion }) => {
    if (protocolVersion === '2025-06-18') return GREETING;
    throw new RpcFault(-32602, 'The protocol version is not supported', { data: { expected: '2025-06-18' } });
  };
  const { report } = await probeMock({ ...ONE_TOOL, methods: { initialize } });
  expect(report).toMatchObject({ status: 'live', tools: { length: 1 } });
  expect(deviationsOf(report)).toEqual(['version_not_negotiated']);
});

it(CASES[3].right, async () => {
  const report = await checkServer({ kind: 'stdio', command: process.execPath, args: ['-e', LATE_SERVER] });
  expect(report).toMatchObject({ status: 'live', tools: { length: 1 } });
});

it.each([
  [{ listChanged: true }, DEFAULT_TOOLS],
  [{}, []],
])('lists once when no tool is to come: %j', async (declared, tools) => {
  const server = await mockServer({ tools, capabilities: { tools: declared } });
  const client = await connect({ kind: 'http', url: server.url });
  await client.list('tools');
  await client.close();
  expect(server.requests.filter(({ method }) => method === 'tools/list')).toHaveLength(1);
});

it(CASES[4].right, async () => {
  const listing =
    (code) =>
    ({ cursor }) => {
      if (cursor === undefined) return { tools: DEFAULT_TOOLS, nextCursor: '' };
      throw new RpcFault(code, 'No');
    };
  const { report } = await probeMock({ methods: { 'tools/list': listing(-32602) } });
  expect(report).toMatchObject({ status: 'live', tools: { length: 2 } });
  expect(deviationsOf(report)).toEqual(['empty_cursor_refused']);
  expect((await probeMock({ methods: { 'tools/list': listing(-32603) } })).report.tools).toBeNull();
});
