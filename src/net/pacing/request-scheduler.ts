import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { MAX_PAUSE_MS, MAX_RETRY_AFTER_MS } from '../limits.js';
import { failed, NetError } from '../net-error.js';
import type { Deadline } from '../requests/deadline.js';
import type { HttpHead, HttpOptions, Pacer } from '../types.js';
import { createPacer } from './pacer.js';

const MAX_BLOCKED_URLS = 10_000;
const HTTP_DATE = /^[a-z]{3,9},? .*\d\d:\d\d:\d\d/i;

interface UrlBlock {
  readonly until: number;
  readonly status: number;
}

/**
 * Decides when a request may start. A `Retry-After` blocks its own URL for the whole time, and the rest of the
 * domain only briefly: otherwise one tenant of a platform could block our requests to all the others.
 */
export class RequestScheduler {
  readonly #pacer: Pacer;
  readonly #obeysRetryAfter: boolean;
  readonly #signal: AbortSignal;
  #blocks: LRUCache<string, UrlBlock> | undefined;

  constructor(options: HttpOptions, signal: AbortSignal) {
    this.#pacer = options.pacer ?? createPacer(options.hostRate);
    this.#obeysRetryAfter = options.obeyRetryAfter ?? true;
    this.#signal = signal;
  }

  async waitForTurn(url: URL, deadline: Deadline): Promise<void> {
    const block = this.#blocks?.get(urlKey(url));
    if (block) await this.#waitOrRefuse(block, deadline);
    const turn = this.#pacer.wait(url.hostname, this.#signal);
    if (turn) await deadline.excluding(turn);
  }

  noteResponse(url: URL, { status, headers }: HttpHead): void {
    if ((status !== 429 && status !== 503) || !this.#obeysRetryAfter) return;
    const waitMs = parseRetryAfter(headers['retry-after']);
    if (status === 429) this.#pacer.slowDown(url.hostname, waitMs && Math.min(waitMs, MAX_PAUSE_MS));
    if (!waitMs) return;
    this.#blocks ??= new LRUCache({ max: MAX_BLOCKED_URLS });
    this.#blocks.set(urlKey(url), {
      until: performance.now() + Math.min(waitMs, MAX_RETRY_AFTER_MS),
      status,
    });
  }

  async #waitOrRefuse({ until, status }: UrlBlock, deadline: Deadline): Promise<void> {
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

/** The wait that a `Retry-After` header asks for, in milliseconds; `undefined` when it can't be read. */
export function parseRetryAfter(header: string | null | undefined, now = Date.now()): number | undefined {
  const value = header?.trim() ?? '';
  if (/^\d{1,15}(\.\d+)?$/.test(value)) return Math.ceil(Number(value) * 1000);
  if (!HTTP_DATE.test(value)) return undefined;
  // The asctime form names no zone, and means GMT.
  const date = Date.parse(/(GMT|UTC|[+-]\d{4})$/i.test(value) ? value : `${value} GMT`);
  return Number.isNaN(date) ? undefined : Math.max(0, date - now);
}

function urlKey(url: URL): string {
  return url.origin + url.pathname;
}
