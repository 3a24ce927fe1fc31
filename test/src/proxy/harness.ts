import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { request } from 'undici';
import { expect, onTestFinished, vi } from 'vitest';
import { MODERN_VERSION, routingHeaders, withModernMeta } from '../../../src/mcp/index.js';
import { runCli, startCli } from '../../support/cli.js';
import { tempDir, tempFile } from '../../support/files.js';
import { mockServer } from '../../support/mock-server.js';

const object = (properties, required = []) => ({ type: 'object', properties, required });

export const READ = {
  name: 'get_order',
  description: 'Returns one order by its number.',
  inputSchema: object({ order_id: { type: 'integer' } }),
  annotations: { readOnlyHint: true },
};
export const WRITE = {
  name: 'create_order',
  description: 'Creates a draft record.',
  inputSchema: object({ item: { type: 'string' } }),
};
export const TYPED = {
  name: 'get_stock',
  description: 'Returns the stock of an item.',
  inputSchema: object({}),
  outputSchema: object({ count: { type: 'integer' } }, ['count']),
};
export const SHELL = {
  name: 'run_command',
  description: 'Runs a shell command on the host.',
  inputSchema: object({ command: { type: 'string' } }),
};
export const TOOLS = [READ, WRITE, TYPED];

export const said = (text) => ({ content: [{ type: 'text', text }] });
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });
export const jsonLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Locks a URL, `-- COMMAND…` or a list of tools, and gives the lock file's path. */
export async function lock(target, policy = undefined) {
  const folder = tempDir();
  const path = join(folder, 'assay.lock.json');
  const words = typeof target[0] === 'string' ? target : [tempFile('tools.json', target)];
  const { code, stderr } = await runCli(['lock', '--lock', path, '--name', 'shop', ...words]);
  expect(code, stderr).toBe(0);
  if (policy) writeFileSync(join(folder, 'assay.policy.json'), JSON.stringify(policy));
  return path;
}

function start(args, options) {
  const logPath = join(tempDir(), 'audit.jsonl');
  const cli = startCli(['proxy', '--audit-log', logPath, ...args], options);
  onTestFinished(cli.stop);
  /** The log's entries, or those of one event. */
  const log = (event = undefined) =>
    jsonLines(readFileSync(logPath, 'utf8')).filter((entry) => !event || entry.event === event);
  const calls = () => log('decision').filter(({ method }) => method === 'tools/call');
  return { ...cli, logPath, log, calls };
}

/** `assay proxy` on a free port, until the test ends. */
export async function httpProxy(args, options = {}) {
  const proxy = start(['--port', '0', '--json', ...args], options);
  const failed = proxy.done.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const { url } = await Promise.race([failed, eventually(() => JSON.parse(proxy.stdout()))]);
  return { ...proxy, url };
}

/** `assay proxy --stdio`, until the test ends. */
export function stdioProxy(args, options = {}) {
  return start(['--stdio', ...args], options);
}

export async function post(url, message, headers = {}, options = {}) {
  const {
    statusCode,
    headers: given,
    body,
  } = await request(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: typeof message === 'string' || Buffer.isBuffer(message) ? message : JSON.stringify(message),
    ...options,
  });
  const text = await body.text();
  const type = given['content-type'] ?? '';
  const texts = type.includes('event-stream')
    ? (text.match(/(?<=^data: ).*/gm) ?? [])
    : type.includes('json')
      ? [text]
      : [];
  const messages = texts.map((each) => JSON.parse(each));
  return { status: statusCode, headers: given, text, messages, reply: messages.at(-1) };
}

export const rpc = (method, params = undefined, id = 1) => ({ jsonrpc: '2.0', id, method, params });
export const INITIALIZE = rpc(
  'initialize',
  { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'agent', version: '1' } },
  0,
);
export const INITIALIZED = { jsonrpc: '2.0', method: 'notifications/initialized' };

export const modernHeaders = (method, params = undefined) => ({
  'mcp-protocol-version': MODERN_VERSION,
  ...routingHeaders({ method, params }),
});

/** A bare client, which hides no fault as an SDK might. */
export async function agentOf(url, era = 'legacy') {
  const headers = {};
  let id = 0;
  const ask = (method, params = undefined) =>
    era === 'modern'
      ? post(url, rpc(method, withModernMeta(params), ++id), { ...modernHeaders(method, params), ...headers })
      : post(url, rpc(method, params, ++id), headers);
  const greeting = era === 'modern' ? await ask('server/discover') : await post(url, INITIALIZE);
  if (greeting.headers['mcp-session-id']) headers['mcp-session-id'] = greeting.headers['mcp-session-id'];
  if (era === 'legacy') await post(url, INITIALIZED, headers);
  return {
    greeting,
    headers,
    ask,
    call: async (name, args = {}) => (await ask('tools/call', { name, arguments: args })).reply.result,
    list: async () => (await ask('tools/list')).reply.result.tools,
  };
}

/** A mock server behind the proxy, and an agent in front. `locked` is the list of tools to lock. */
export async function guarded({
  args = [],
  locked = undefined,
  policy = undefined,
  era = 'legacy',
  ...options
} = {}) {
  const server = await mockServer({ tools: TOOLS, sessions: true, ...options });
  const lockArgs = locked ? ['--lock', await lock(locked, policy)] : [];
  const proxy = await httpProxy(['--upstream', server.url, ...lockArgs, ...args]);
  return { server, proxy, agent: await agentOf(proxy.url, era) };
}

export function expectError(result, words) {
  expect(result).toMatchObject({
    isError: true,
    content: [{ type: 'text', text: expect.stringMatching(words) }],
  });
}
