import type { ProbeResult } from '../../scoring/observation/probe-result.js';
import { pause } from '../common/process/pause.js';
import { parseRetryAfter } from '../net/index.js';
import { BACKOFF_MS } from './limits.js';
import type { MessageExchange } from './transports/transport.js';

/**
 * Repeats `attempt` for as long as `waitAfter` gives a wait in milliseconds, and returns the last result.
 * The signal only cuts a wait short: the next attempt is expected to notice it.
 */
export async function retry<Result>(
  attempt: () => Promise<Result>,
  waitAfter: (result: Result, attempts: number) => number | undefined,
  signal?: AbortSignal,
): Promise<Result> {
  for (let attempts = 1; ; attempts++) {
    const result = await attempt();
    const waitMs = waitAfter(result, attempts);
    if (waitMs === undefined) return result;
    await pause(waitMs, signal);
  }
}

/** Sends again after a 429, as long as the waits fit in the time-out. */
export function withBackOff(
  send: () => Promise<MessageExchange>,
  { timeoutMs, signal }: { readonly timeoutMs: number; readonly signal?: AbortSignal },
): Promise<MessageExchange> {
  let spentMs = 0;
  const waitAfter = ({ head, reply, elapsedMs }: MessageExchange, attempts: number) => {
    const defaultMs = BACKOFF_MS[attempts - 1];
    if (defaultMs === undefined || head?.status !== 429 || reply?.result !== undefined) return undefined;
    const waitMs = Math.max(defaultMs, parseRetryAfter(head.headers['retry-after']) ?? 0);
    spentMs += elapsedMs + waitMs;
    return spentMs < timeoutMs ? waitMs : undefined;
  };
  return retry(send, waitAfter, signal);
}

/**
 * Tries once more after being throttled, for the requests that the client does not repeat itself.
 * The HTTP client applies any `Retry-After`: it delays the second try, or fails it unsent.
 */
export function withSecondTry<Result extends ProbeResult<unknown>>(
  attempt: () => Promise<Result>,
): Promise<Result> {
  return retry(attempt, (result, attempts) =>
    attempts === 1 && result.state === 'failed' && result.cause === 'throttled' ? BACKOFF_MS[0] : undefined,
  );
}
