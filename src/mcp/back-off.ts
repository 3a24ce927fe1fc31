import { setTimeout as sleep } from 'node:timers/promises';
import { parseRetryAfter } from '../net/index.js';
import { BACKOFF_MS } from './limits.js';
import type { Exchange } from './transports/transport.js';

/** Tries again after a 429, as long as the waits fit in the time-out. Gives the last exchange. */
export async function withBackOff(
  attempt: () => Promise<Exchange>,
  { timeoutMs, signal }: { readonly timeoutMs: number; readonly signal?: AbortSignal },
): Promise<Exchange> {
  let exchange = await attempt();
  let spentMs = 0;
  for (const defaultMs of BACKOFF_MS) {
    if (exchange.head?.status !== 429 || exchange.reply?.result !== undefined) break;
    const waitMs = Math.max(defaultMs, parseRetryAfter(exchange.head.headers['retry-after']) ?? 0);
    spentMs += exchange.elapsedMs + waitMs;
    if (spentMs >= timeoutMs) break;
    await sleep(waitMs, undefined, { signal });
    exchange = await attempt();
  }
  return exchange;
}
