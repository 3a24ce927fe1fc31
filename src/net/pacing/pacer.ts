import { isIP } from 'node:net';
import { LRUCache } from 'lru-cache';
import * as tldts from 'tldts';
import { DEFAULT_HOST_RATE } from '../limits.js';
import { onAbort } from '../requests/on-abort.js';
import type { Pacer } from '../types.js';

/** Far more than can be waiting at once, so only idle domains are forgotten. */
const MAX_DOMAINS = 10_000;
export const MAX_SLOWDOWN = 8;
/** What is left of a slowdown after each request: it halves in about seven. */
const RECOVERY = 0.9;

const UNPACED: Pacer = { wait: () => undefined, slowDown: () => undefined };

/** Spaces requests evenly, `rate` a second to each registrable domain. A rate of 0 lifts the limit. */
export function createPacer(rate = DEFAULT_HOST_RATE): Pacer {
  if (rate === 0) return UNPACED;
  const queues = new LRUCache<string, DomainQueue>({
    max: MAX_DOMAINS,
    memoMethod: () => new DomainQueue(1000 / rate),
  });
  return {
    wait: (hostname, signal) => queues.memo(hostKey(hostname)).wait(signal),
    slowDown: (hostname, retryAfterMs) => queues.memo(hostKey(hostname)).slowDown(retryAfterMs ?? 0),
  };
}

/**
 * The registrable domain of a URL or host name, by which requests are paced. Private suffixes are not
 * counted, so a platform's tenants (`a.workers.dev`, `b.workers.dev`) share one key.
 */
export function hostKey(urlOrHostname: string): string {
  const hostname = URL.canParse(urlOrHostname) ? new URL(urlOrHostname).hostname : '';
  const host = (hostname || urlOrHostname).toLowerCase().replace(/\.$/, '');
  if (!host.includes('.') || isIP(host)) return host;
  return tldts.getDomain(host) ?? host;
}

/** One domain's queue. Turns are given out one at a time, so a 429 also delays those already waiting. */
class DomainQueue {
  readonly #intervalMs: number;
  readonly #waiting = new Set<() => void>();
  #slowdown = 1;
  #nextAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(intervalMs: number) {
    this.#intervalMs = intervalMs;
  }

  wait(signal: AbortSignal | undefined): Promise<void> | undefined {
    if (signal?.aborted) return Promise.reject(signal.reason);
    if (this.#waiting.size === 0 && this.#takeTurn()) return undefined;
    return new Promise((resolve, reject) => {
      const start = () => {
        release();
        resolve();
      };
      const release = onAbort(signal, () => {
        this.#waiting.delete(start);
        this.#schedule();
        reject(signal?.reason);
      });
      this.#waiting.add(start);
      if (this.#waiting.size === 1) this.#schedule();
    });
  }

  slowDown(pauseMs: number): void {
    this.#slowdown = Math.min(this.#slowdown * 2, MAX_SLOWDOWN);
    const resumeAt = performance.now() + Math.max(pauseMs, this.#intervalMs * this.#slowdown);
    this.#nextAt = Math.max(this.#nextAt, resumeAt);
  }

  #takeTurn(): boolean {
    const now = performance.now();
    if (now < this.#nextAt) return false;
    this.#nextAt = now + this.#intervalMs * this.#slowdown;
    this.#slowdown = Math.max(1, this.#slowdown * RECOVERY);
    return true;
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    if (this.#waiting.size === 0) return;
    this.#timer = setTimeout(
      () => this.#startNext(),
      Math.max(1, Math.ceil(this.#nextAt - performance.now())),
    );
  }

  #startNext(): void {
    const [start] = this.#waiting;
    if (start && this.#takeTurn()) {
      this.#waiting.delete(start);
      start();
    }
    this.#schedule();
  }
}
