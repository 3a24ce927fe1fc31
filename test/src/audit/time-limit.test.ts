import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { inTurn } from '../../../src/audit/in-turn.js';
import { auditServer } from '../../../src/audit/index.js';
import { AUDIT_BUDGET_MS } from '../../../src/audit/limits.js';
import { FORECAST, idsOf, never, plantedServer } from './planted-server.js';

/** When each task of `[weight, duration]` starts, on a false clock, given 14 s to spare. */
async function startTimes(tasks) {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => vi.useRealTimers());
  const taking = (ms) => () => new Promise((resolve) => setTimeout(resolve, ms, Date.now()));
  const done = inTurn(
    tasks.map(([weight, ms]) => ({ weight, run: taking(ms) })),
    () => 14_000 - Date.now(),
  );
  await vi.runAllTimersAsync();
  return done;
}

describe('requests in turn', () => {
  it('do not overlap while there is time', async () => {
    const starts = await startTimes([...Array(10).fill([10, 1000]), ...Array(22).fill([1, 5])]);
    expect(starts.slice(0, 12)).toEqual(
      [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10.005].map((s) => Math.round(s * 1000)),
    );
  });

  it('all start in time to be waited for, though every one hangs', async () => {
    const starts = await startTimes([...Array(10).fill([10, 10_000]), ...Array(22).fill([1, 10_000])]);
    expect(Math.max(...starts)).toBeLessThanOrEqual(14_000);
  });
});

describe('the time limit', () => {
  it('leaves room within 30 s to start and to stop', () => {
    expect(AUDIT_BUDGET_MS).toBeLessThanOrEqual(25_000);
  });

  it('is enough to prove that every call hangs', async () => {
    const tools = Array.from({ length: 10 }, (_, index) => ({ ...FORECAST, name: `get_forecast_${index}` }));
    const server = await plantedServer({ tools, methods: { 'tools/call': never } });
    const report = await auditServer(server.url, { timeoutMs: 1000, budgetMs: 4000 });
    expect(new Set(server.toolCalls().map(({ name }) => name)).size).toBe(10);
    expect(idsOf(report, 'failed')).toContain('call_in_time');
    expect(report.parts.latency.points).toBe(0);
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
