import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { checkServer } from '../../../src/probes/index.js';
import { readCases } from '../../support/files.js';
import { DEFAULT_TOOLS, mockServer } from '../../support/mock-server.js';

const LEGACY = { era: 'legacy' };

function resultFor({ method }) {
  if (method === 'tools/list') return { result: { tools: DEFAULT_TOOLS } };
  if (method !== 'initialize') return { error: { code: -32601, message: 'Method not found' } };
  const serverInfo = { name: 'weather', version: '1.0.0' };
  return { result: { protocolVersion: '2025-03-26', capabilities: { tools: {} }, serverInfo } };
}

const replyTo = (message) => JSON.stringify({ jsonrpc: '2.0', id: message.id, ...resultFor(message) });

function primingServer() {
  const intercept = ({ httpMethod, message, send, stream }) => {
    if (httpMethod !== 'POST') return false;
    if (message.id === undefined) return send(202);
    const log = '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"hi"}}';
    return stream().end(`id: 1\ndata: \n\n: waiting\n\ndata: ${log}\n\ndata: ${replyTo(message)}\n\n`);
  };
  return { intercept };
}

function crlfServer() {
  let events = null;
  const intercept = async ({ httpMethod, url, message, send, stream }) => {
    if (url === '/sse' && httpMethod === 'GET') {
      events = stream();
      events.write('event: endpoint\r\ndata: /inbox?sid=k1\r\n\r');
      await sleep(10);
      events.write('\n');
      return true;
    }
    if (url !== '/inbox?sid=k1') return send(url === '/sse' ? 405 : 404);
    if (message.id !== undefined) events.write(`event: message\r\ndata: ${replyTo(message)}\r\n\r\n`);
    return send(202);
  };
  return { path: '/sse', intercept };
}

function statefulServer() {
  let initialized = false;
  const intercept = ({ httpMethod, method, message, headers, send, error }) => {
    if (httpMethod !== 'POST') return false;
    const inSession = headers['mcp-session-id'] === 's-41';
    if (message.id === undefined) {
      initialized ||= inSession && method === 'notifications/initialized';
      return send(202);
    }
    if (method !== 'initialize' && !(inSession && initialized)) return error(-32000, 'Not initialized');
    return send(200, replyTo(message), { 'content-type': 'application/json', 'mcp-session-id': 's-41' });
  };
  return { intercept };
}

function throttlingServer() {
  let used = false;
  const intercept = ({ method, error }) => {
    if (used) return error(-32000, 'Slow down', 429);
    used = method === 'initialize';
    return false;
  };
  return { ...LEGACY, intercept };
}

/** For each case, in the file's order: the server that it describes, and how many tools must be read. */
const SERVERS = [
  [() => ({ ...LEGACY, intercept: ({ httpMethod, send }) => httpMethod === 'GET' && send(406) }), 2],
  [
    () => ({
      intercept: ({ path, origin, send }) => {
        const metadata = '/.well-known/oauth-protected-resource';
        if (path === metadata)
          return send(200, { resource: `${origin}/mcp`, authorization_servers: [origin] });
        const challenge = { 'www-authenticate': `Bearer resource_metadata="${origin}${metadata}"` };
        return path === '/mcp' && send(401, '', challenge);
      },
    }),
    null,
  ],
  [primingServer, 2],
  [crlfServer, 2],
  [statefulServer, 2],
  [throttlingServer, null],
  [
    () => ({
      intercept: ({ httpMethod, send }) =>
        httpMethod === 'GET'
          ? send(200, '<h1>Our MCP server has tools/list</h1>', { 'content-type': 'text/html' })
          : send(405),
    }),
    null,
  ],
  [() => ({ era: 'modern', tools: DEFAULT_TOOLS.slice(0, 1) }), 1],
  [() => ({ intercept: ({ send }) => send(503) }), null],
];

const cases = readCases('liveness');

it('has a server for every case', () => {
  expect(SERVERS).toHaveLength(cases.length);
});

it.for(cases.map((entry, index) => ({ ...entry, index })))('$expect: $right', async (entry) => {
  const [describeServer, toolCount] = SERVERS[entry.index];
  const server = await mockServer(describeServer());
  const report = await checkServer(server.url);
  expect(report.status).toBe(entry.expect);
  expect(report.tools?.length ?? null).toBe(toolCount);
  if (toolCount === null) expect(report.risk).toBe('unknown');
});
