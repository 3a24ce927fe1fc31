import { setTimeout as sleep } from 'node:timers/promises';
import { createPacer, hostKey, type Pacer } from '../../net/index.js';
import { withRetries } from '../../store/errors.js';
import type { JobQueue } from '../../store/jobs/job-queue.js';
import { bookHostTime, pauseHost } from '../../store/jobs/paces.js';

interface Booking {
  /** The time wanted of each host, in milliseconds. */
  readonly stretches: Map<string, number>;
  /** When each stretch begins, by `performance.now()`. */
  readonly starts: Promise<Map<string, number>>;
}

/**
 * A pace that holds across workers. Each request books its turn in the database, and then passes this
 * process's own pacer, which evens out the database's delays and slows down on 429.
 */
export class SharedPacer implements Pacer {
  readonly #queue: JobQueue;
  readonly #intervalMs: number;
  readonly #local: Pacer;
  readonly #onFailure: (error: unknown) => void;
  /** Gathers requests while the booking before it is with the database. */
  #gathering: Booking | undefined;
  #last: Promise<unknown> = Promise.resolve();

  /** `onFailure` must stop the probing: a request that got no turn says nothing of its server. */
  constructor(queue: JobQueue, rate: number, onFailure: (error: unknown) => void) {
    this.#queue = queue;
    this.#intervalMs = 1000 / rate;
    this.#local = createPacer(rate);
    this.#onFailure = onFailure;
  }

  async wait(hostname: string, signal?: AbortSignal): Promise<void> {
    const host = hostKey(hostname);
    this.#gathering ??= this.#nextBooking();
    const { stretches, starts } = this.#gathering;
    const offsetMs = stretches.get(host) ?? 0;
    stretches.set(host, offsetMs + this.#intervalMs);
    const waitMs = ((await starts).get(host) ?? 0) + offsetMs - performance.now();
    if (waitMs > 0) await sleep(waitMs, undefined, { signal });
    await this.#local.wait(hostname, signal);
  }

  slowDown(hostname: string, retryAfterMs: number | undefined): void {
    this.#local.slowDown(hostname, retryAfterMs);
    const pauseMs = Math.max(retryAfterMs ?? 0, 2 * this.#intervalMs);
    withRetries(() => pauseHost(this.#queue, hostKey(hostname), pauseMs)).catch(this.#onFailure);
  }

  #nextBooking(): Booking {
    const stretches = new Map<string, number>();
    const starts = this.#last.then(async () => {
      this.#gathering = undefined;
      const delays = await withRetries(() => bookHostTime(this.#queue, stretches));
      const now = performance.now();
      return new Map([...delays].map(([host, delayMs]) => [host, now + delayMs]));
    });
    this.#last = starts.catch(this.#onFailure);
    return { stretches, starts };
  }
}
