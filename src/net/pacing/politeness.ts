import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { MAX_PAUSE_MS, MAX_RETRY_AFTER_MS } from '../limits.js';
import { failed, NetError } from '../net-error.js';
import type { Deadline } from '../requests/deadline.js';
import type { HttpHead, HttpOptions, Pacer } from '../types.js';
import { createPacer } from './pacer.js';
import { parseRetryAfter } from './retry-after.js';

const MAX_HOLDS = 10_000;

interface Hold {
  readonly until: number;
  readonly status: number;
}

/**
 * Decides when a request may go. A `Retry-After` binds its own URL in full, and the rest of the domain only
 * for a short pause: else one tenant of a platform could keep us from all the others.
 */
export class Politeness {
  readonly #pacer: Pacer;
  readonly #obeysRetryAfter: boolean;
  readonly #signal: AbortSignal;
  #holds: LRUCache<string, Hold> | undefined;

  constructor(options: HttpOptions, signal: AbortSignal) {
    this.#pacer = options.pacer ?? createPacer(options.hostRate);
    this.#obeysRetryAfter = options.obeyRetryAfter ?? true;
    this.#signal = signal;
  }

  async waitForTurn(url: URL, deadline: Deadline): Promise<void> {
    const hold = this.#holds?.get(holdKey(url));
    if (hold) await this.#sitOut(hold, deadline);
    const turn = this.#pacer.wait(url.hostname, this.#signal);
    if (turn) await deadline.excluding(turn);
  }

  heed(url: URL, { status, headers }: HttpHead): void {
    if ((status !== 429 && status !== 503) || !this.#obeysRetryAfter) return;
    const waitMs = parseRetryAfter(headers['retry-after']);
    if (status === 429) this.#pacer.slowDown(url.hostname, waitMs && Math.min(waitMs, MAX_PAUSE_MS));
    if (!waitMs) return;
    this.#holds ??= new LRUCache({ max: MAX_HOLDS });
    this.#holds.set(holdKey(url), {
      until: performance.now() + Math.min(waitMs, MAX_RETRY_AFTER_MS),
      status,
    });
  }

  async #sitOut({ until, status }: Hold, deadline: Deadline): Promise<void> {
    const waitMs = Math.ceil(until - performance.now());
    if (waitMs > MAX_PAUSE_MS) {
      const detail = `HTTP ${status}, with a Retry-After that has not yet passed`;
      throw new NetError(
        failed(status === 429 ? 'throttled' : 'server_error', detail, { httpStatus: status }),
      );
    }
    if (waitMs > 0) await deadline.excluding(sleep(waitMs, undefined, { signal: this.#signal }));
  }
}

function holdKey(url: URL): string {
  return url.origin + url.pathname;
}
