import { netError } from '../net-error.js';
import { onAbort } from './on-abort.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** A timer that is later than this shows that our own process was blocked. */
const STALL_MS = 100;

/** The clock of one request. It is paused while the request waits in our own queues, and ends the request when it runs out. */
export class Deadline {
  #limitMs: number;
  #spentMs: number;
  #runningSince: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #wasExtended = false;
  #ended = false;
  #aborted: { readonly reason: unknown } | undefined;
  #interrupt: ((reason: unknown) => void) | undefined;
  readonly #releases: (() => void)[] = [];

  constructor(limitMs: number, signals: readonly (AbortSignal | undefined)[], spentMs = 0) {
    this.#limitMs = limitMs;
    this.#spentMs = spentMs;
    for (const signal of signals) {
      if (signal?.aborted) this.abort(signal.reason);
      else if (signal && !this.#ended) this.#releases.push(onAbort(signal, () => this.abort(signal.reason)));
    }
    this.#run();
  }

  elapsedMs(): number {
    return this.#spentMs + (this.#runningSince === undefined ? 0 : performance.now() - this.#runningSince);
  }

  throwIfAborted(): void {
    if (this.#aborted) throw this.#aborted.reason;
  }

  /** Sets how to stop the step now under way. There is one step at a time. */
  whenAborted(interrupt: (reason: unknown) => void): void {
    this.#interrupt = interrupt;
    if (this.#aborted) interrupt(this.#aborted.reason);
  }

  /** Waits for a step with the clock running. */
  race<Value>(step: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.whenAborted(reject);
      step.then(resolve, reject);
    });
  }

  /** Waits for a step of our own with the clock stopped. */
  async excluding<Value>(step: Promise<Value>): Promise<Value> {
    this.#stop();
    try {
      return await this.race(step);
    } finally {
      this.#run();
    }
  }

  lift(): void {
    this.#limitMs = Number.POSITIVE_INFINITY;
    clearTimeout(this.#timer);
  }

  abort(reason: unknown): void {
    if (this.#ended) return;
    this.#aborted = { reason };
    this.end();
    this.#interrupt?.(reason);
  }

  end(): void {
    this.#ended = true;
    this.#stop();
    for (const release of this.#releases) release();
  }

  #stop(): void {
    this.#spentMs = this.elapsedMs();
    this.#runningSince = undefined;
    clearTimeout(this.#timer);
  }

  #run(): void {
    if (this.#ended) return;
    this.#runningSince = performance.now();
    this.#expireIn(this.#limitMs - this.#spentMs);
  }

  #expireIn(delayMs: number): void {
    if (delayMs <= LONGEST_TIMER_MS)
      this.#timer = setTimeout(() => this.#expire(), Math.max(1, Math.ceil(delayMs)));
  }

  #expire(): void {
    const lateMs = this.elapsedMs() - this.#limitMs;
    if (lateMs > STALL_MS && !this.#wasExtended) {
      // The answer may have arrived while we were blocked, so wait once more.
      this.#wasExtended = true;
      this.#expireIn(Math.min(lateMs, this.#limitMs));
      return;
    }
    this.abort(netError('timeout', `no complete answer within ${Math.round(this.#limitMs) / 1000} s`));
  }
}
