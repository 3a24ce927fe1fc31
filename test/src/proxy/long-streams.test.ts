import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import { describe, expect, it, onTestFinished } from 'vitest';
import { withModernMeta } from '../../../src/mcp/index.js';
import { loadRules, serveStdioProxy, startHttpProxy } from '../../../src/proxy/index.js';
import { tempFile } from '../../support/files.js';
import { post, rpc } from './harness.js';

/** More than a message may hold, and more than the proxy keeps for a reader that has stopped. */
const MEBIBYTES = 56;
const call = (name, id = 1, args = {}) =>
  rpc('tools/call', withModernMeta({ name, arguments: args, _meta: { progressToken: id } }), id);

/** Answers `flood` after many progress messages of 1 MiB, and any other request at once. */
async function answer({ id, method, params }, write) {
  for (let progress = 1; params?.name === 'flood' && progress <= 56; progress++) {
    const note = { progressToken: params._meta.progressToken, progress, message: 'x'.repeat(2 ** 20) };
    await write({ jsonrpc: '2.0', method: 'notifications/progress', params: note });
  }
  const result = method === 'tools/list' ? { tools: [] } : { content: [{ type: 'text', text: 'done' }] };
  await write({ jsonrpc: '2.0', id, result });
}

async function urlOf(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

const UPSTREAMS = {
  async http(onSent) {
    const url = await urlOf(async (incoming, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      await answer(JSON.parse(Buffer.concat(await incoming.toArray())), async (message) => {
        await new Promise((resolve) => response.write(`data: ${JSON.stringify(message)}\n\n`, resolve));
        onSent();
      });
      response.end();
    });
    return { kind: 'http', url };
  },
  stdio() {
    const script = `const write = (message) => new Promise((resolve) => process.stdout.write(JSON.stringify(message) + '\\n', resolve)).then(() => process.stderr.write('.'));
      require('node:readline').createInterface(process.stdin).on('line', (line) => (${answer})(JSON.parse(line), write));`;
    return { kind: 'stdio', command: process.execPath, args: [tempFile('server.cjs', script)] };
  },
};

async function settingsFor(upstream) {
  const sent = { count: 0 };
  const target = await upstream(() => sent.count++);
  const ignore = () => undefined;
  const settings = {
    target,
    rules: await loadRules(target, {}),
    logSink: { name: 'none', write: ignore, refresh: ignore, close: ignore },
    timeoutMs: 60_000,
    retries: 0,
    checkIntervalMs: 60_000,
    env: {},
    onWarning: ignore,
    onStderr: (dots) => {
      sent.count += dots.length;
    },
  };
  return { settings, sent };
}

async function httpFront(settings) {
  const proxy = await startHttpProxy(settings, { port: 0 });
  onTestFinished(proxy.close);
  return proxy.url;
}

async function openStream(url, message) {
  const headers = { 'content-type': 'application/json', accept: 'text/event-stream' };
  const { body } = await request(url, { method: 'POST', headers, body: JSON.stringify(message) });
  onTestFinished(() => void body.on('error', () => undefined).destroy());
  return body;
}

const FRONTS = {
  http: async (settings, message) => openStream(await httpFront(settings), message),
  stdio(settings, message) {
    const [input, output] = [new PassThrough().end(`${JSON.stringify(message)}\n`), new PassThrough()];
    void serveStdioProxy(settings, { input, output }).finally(() => output.end());
    return output;
  },
};

async function untilServerWaits(sent) {
  for (let before = -1; sent.count < 2 || sent.count !== before; await sleep(200)) before = sent.count;
}

describe.each(['http', 'stdio'])('a long stream from %s', (upstream) => {
  it.each(['http', 'stdio'])('waits for an agent on %s, and arrives whole', async (front) => {
    const { settings, sent } = await settingsFor(UPSTREAMS[upstream]);
    const input = await FRONTS[front](settings, call('flood'));
    await untilServerWaits(sent);
    expect(sent.count).toBeLessThan(32);
    const methods = [];
    for await (const line of createInterface({ input })) {
      const [, method] = /"(notifications\/progress|done)"/.exec(line.slice(0, 200)) ?? [];
      if (method) methods.push(method);
    }
    expect(methods).toEqual([...Array(MEBIBYTES).fill('notifications/progress'), 'done']);
  });
});

it('lets no stalled agent block another on the same command', async () => {
  const { settings, sent } = await settingsFor(UPSTREAMS.stdio);
  const url = await httpFront(settings);
  await openStream(url, call('flood'));
  await untilServerWaits(sent);
  expect((await post(url, call('other', 2))).reply.result.content[0].text).toBe('done');
});

it('sends a command many large calls at once', async () => {
  const url = await httpFront((await settingsFor(UPSTREAMS.stdio)).settings);
  const text = 'x'.repeat(6 * 2 ** 20);
  const answers = await Promise.all([1, 2, 3, 4, 5].map((id) => post(url, call('other', id, { text }))));
  expect(answers.map(({ reply }) => reply.result.content[0].text)).toEqual(Array(5).fill('done'));
});

it.each([
  ['an event', 'data: '],
  ['the body', '{"a": "'],
])('still refuses %s over the limit', async (subject, start) => {
  const url = await urlOf((_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(start + 'x'.repeat(17 * 2 ** 20)),
  );
  const proxy = await httpFront((await settingsFor(() => ({ kind: 'http', url }))).settings);
  expect((await post(proxy, rpc('ping'))).reply.error.message).toContain(
    `${subject} is over the limit of 16 MiB`,
  );
});
