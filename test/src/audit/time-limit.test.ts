import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { TimeBudget } from '../../../src/audit/budget.js';
import { gather } from '../../../src/audit/gather.js';
import { auditServer } from '../../../src/audit/index.js';
import { AUDIT_BUDGET_MS, budgetAfter } from '../../../src/audit/limits.js';
import { never, plantedServer } from './planted-server.js';

const TIMEOUT_MS = 10_000;
const CALLS = ['valid', 'missing_parameter', 'wrong_type'].flatMap((kind) =>
  Array.from({ length: 10 }, (_, tool) => ({ kind, tool })),
);

/** A whole audit's requests, on a false clock. `waitOf(call)` is how long the server takes over one. */
async function gatherFrom(waitOf) {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => vi.useRealTimers());
  const budget = new TimeBudget(AUDIT_BUDGET_MS);
  const answer = (call) => {
    const elapsedMs = Math.min(waitOf(call), TIMEOUT_MS, budget.remainingMs);
    const isLate = elapsedMs === budget.remainingMs;
    const kind = isLate ? 'unseen' : elapsedMs === TIMEOUT_MS ? 'timeout' : 'success';
    return new Promise((resolve) => setTimeout(resolve, elapsedMs, { kind, elapsedMs }));
  };
  const done = gather({ call: answer, sendMalformed: answer }, CALLS, {
    tools: [],
    budget,
    timeoutMs: TIMEOUT_MS,
  });
  await vi.runAllTimersAsync();
  const replies = (await done).map(({ reply }) => reply);
  return { valid: replies.slice(0, 10), others: replies.slice(10) };
}

/** A server that works on one request at a time. */
function oneAtATime(workMs) {
  let freeAt = 0;
  return ({ kind }) => {
    freeAt = Math.max(freeAt, Date.now()) + (kind === 'valid' ? workMs : 1);
    return freeAt - Date.now();
  };
}

const kindsOf = (replies) => replies.map(({ kind }) => kind);

describe('the pace of an audit', () => {
  it.each([
    [1000, Array(10).fill(1000)],
    [1500, Array(8).fill(1500)],
    [3000, Array(4).fill(3000)],
    [4500, [4500, 5000, 4500]],
    [6000, [6000, 8000]],
  ])('does not make a server that needs %i ms a call time out', async (workMs, latencies) => {
    const { valid, others } = await gatherFrom(oneAtATime(workMs));
    expect(
      valid.filter(({ kind }) => kind !== 'unseen').map(({ elapsedMs }) => Math.round(elapsedMs / 100) * 100),
    ).toEqual(latencies);
    expect(kindsOf(others)).toEqual(Array(22).fill('success'));
  });

  it('reaches the other tools when two hang', async () => {
    const { valid } = await gatherFrom(({ tool }) => (tool < 2 ? Infinity : 5));
    expect(kindsOf(valid)).toEqual(['timeout', 'timeout', ...Array(8).fill('success')]);
  });

  it('waits out each request that it sends, though every one hangs', async () => {
    const { valid, others } = await gatherFrom(() => Infinity);
    expect(kindsOf(valid)).toEqual([...Array(3).fill('timeout'), ...Array(7).fill('unseen')]);
    expect(kindsOf(others)).toEqual(Array(22).fill('timeout'));
  });
});

describe('the time limit', () => {
  it.each([0, 2000, 6000, 13_000])('leaves 5 s of 30 to stop, after a start of %i ms', (uptimeMs) => {
    expect(uptimeMs + budgetAfter(uptimeMs)).toBeLessThanOrEqual(25_000);
    expect(budgetAfter(uptimeMs)).toBeGreaterThan(TIMEOUT_MS);
  });

  it.each([
    ['the handshake', { intercept: () => true }, {}],
    ['the tool list', { methods: { 'tools/list': never } }, {}],
    [
      'the token',
      {},
      {
        authorize: (_target, signal) =>
          new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason))),
      },
    ],
  ])('ends the wait for %s, and gives no score', async (_name, fault, options) => {
    const server = await plantedServer(fault);
    const report = await auditServer(server.url, { timeoutMs: 3_600_000, budgetMs: 150, ...options });
    expect(report).toMatchObject({
      status: 'unobserved',
      obstacle: { detail: expect.stringContaining('time ran out') },
    });
  });
});
