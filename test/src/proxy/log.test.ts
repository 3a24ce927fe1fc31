import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { expectError, guarded, READ, said, TOOLS, WRITE } from './harness.js';

const methods = { 'tools/call': () => said('Done.') };
const logOf = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
const decision = (tool, fields = {}) => ({
  event: 'decision',
  session: 's',
  tool,
  decision: 'allow',
  latency_ms: 1,
  reason: 'ok',
  ...fields,
});
const summed = async (content) => (await runCli(['log', tempFile('audit.jsonl', content), '--json'])).json();

describe('the audit log', () => {
  it('has a line for each decision, with no argument, credential or session id', async () => {
    const { proxy, agent } = await guarded({ methods, args: ['--header', 'X-Key: hush-1'] });
    await agent.call(WRITE.name, { item: 'hush-2' });
    await agent.call(WRITE.name, { item: { 'hush-3': 'hush-4' } });
    await proxy.stop();
    expect(proxy.calls()[0]).toMatchObject({
      timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
      method: 'tools/call',
      tool: WRITE.name,
      decision: 'allow',
      latency_ms: expect.any(Number),
      attempt: 1,
      reason: 'ok',
    });
    expect(proxy.log('summary')).toMatchObject([
      { calls: 2, decisions: { allow: 2, block: 1, retry: 0, rewrite: 0 } },
    ]);
    expect(readFileSync(proxy.logPath, 'utf8') + proxy.stderr()).not.toMatch(
      new RegExp(`hush|${agent.headers['mcp-session-id']}`),
    );
  });

  it('holds the arguments when asked', async () => {
    const { proxy, agent } = await guarded({ methods, args: ['--log-arguments'] });
    await agent.call(WRITE.name, { item: 'tea' });
    expect(proxy.calls()[0].arguments).toEqual({ item: 'tea' });
  });

  it('stops calls while it cannot be written, and follows a rotation', async () => {
    const { server, proxy, agent } = await guarded({ methods });
    renameSync(proxy.logPath, `${proxy.logPath}.1`);
    mkdirSync(proxy.logPath);
    expectError(await agent.call(WRITE.name), /audit log cannot be written/);
    expectError(await agent.call(READ.name), /audit log cannot be written/);
    expect(server.toolCalls()).toEqual([]);
    expect(proxy.stderr().match(/calls are refused/g)).toHaveLength(1);
    rmSync(proxy.logPath, { recursive: true });
    expect(await agent.call(WRITE.name)).toEqual(said('Done.'));
    await proxy.stop();
    expect(proxy.log('summary')).toMatchObject([{ calls: 3, lost_lines: 2 }]);
  });
});

describe('assay log', () => {
  it('sums up what the proxy wrote, by tool', async () => {
    const { proxy, agent } = await guarded({ methods, locked: TOOLS, tools: TOOLS.slice(1) });
    for (const { name } of [WRITE, WRITE, READ]) await agent.call(name);
    await proxy.stop();
    expect((await runCli(['log', proxy.logPath, '--json'])).json()).toMatchObject({
      tools: [
        { tool: WRITE.name, calls: 2, allow: 2, block: 0, drift: null },
        { tool: READ.name, calls: 1, block: 1, drift: { kinds: ['withdrawn'], level: 'breaking' } },
      ],
      driftDetected: true,
    });
    const { stdout } = await runCli(['log', '-'], { stdin: readFileSync(proxy.logPath) });
    expect(stdout).toMatch(/^get_order +1 +0 +1 +0 +0 .*withdrawn \(breaking\)/m);
    expect(stdout).toContain('Drift: detected');
  });

  it('counts a retried call once, and tells of one that never ended', async () => {
    const forward = (request) => ({ event: 'forward', session: 's', request, tool: 'a' });
    const log = logOf(
      forward(1),
      decision('a', { request: 1, decision: 'retry' }),
      forward(1),
      decision('a', { request: 1, latency_ms: 9 }),
      forward(2),
    );
    expect((await summed(log)).tools).toMatchObject([
      { calls: 2, allow: 1, retry: 1, unfinished: 1, medianMs: 9 },
    ]);
  });

  it('reports no drift only when every session was checked to its end', async () => {
    const summary = (session, drift_detected, reason = 'closed') => ({
      event: 'summary',
      session,
      drift_detected,
      reason,
    });
    const driftIn = async (...entries) => (await summed(logOf(...entries))).driftDetected;
    expect(await driftIn(summary('a', false), summary('b', null, 'no_handshake'))).toBe(false);
    expect(await driftIn(summary('a', false), summary('b', null))).toBeNull();
    expect(await driftIn(summary('a', false), decision('x'))).toBeNull();
    expect(await driftIn()).toBeNull();
  });

  it('reads a log however it was saved, and skips a torn line', async () => {
    const log = logOf(decision('é'), decision('__proto__'));
    const clean = await summed(log);
    expect(clean.tools).toHaveLength(2);
    expect(await summed(Buffer.from(`\uFEFF${log.replaceAll('\n', '\r\n\r\n')}`, 'utf16le'))).toEqual(clean);
    expect(await summed(`${log}{"event":"deci`)).toEqual({ ...clean, skippedLines: 1 });
  });

  it('keeps a tool’s name from driving the terminal, and refuses another kind of file', async () => {
    expect((await runCli(['log', '-'], { stdin: logOf(decision('a\x1b[2J')) })).stdout).toContain(
      'a\\u{1B}[2J',
    );
    expect(await runCli(['log', tempFile('notes.txt', 'notes')])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not an audit log'),
    });
  });
});
