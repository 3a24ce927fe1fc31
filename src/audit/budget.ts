import { netError } from '../net/index.js';

/** The wall-clock time that a whole audit may take. */
export class TimeBudget {
  /** Aborts when the time is up, or the caller's signal does. */
  readonly signal: AbortSignal;
  readonly #endsAt: number;
  readonly #timer: NodeJS.Timeout;

  constructor(limitMs: number, interruption?: AbortSignal) {
    const expiry = new AbortController();
    this.#endsAt = performance.now() + limitMs;
    this.#timer = setTimeout(
      () => expiry.abort(netError('timeout', 'the audit’s time ran out')),
      Math.max(0, limitMs),
    );
    this.signal = interruption ? AbortSignal.any([expiry.signal, interruption]) : expiry.signal;
  }

  /** Reads the clock, since a timer can't fire while we compute. */
  get remainingMs(): number {
    return this.signal.aborted ? 0 : Math.max(0, this.#endsAt - performance.now());
  }

  end(): void {
    clearTimeout(this.#timer);
  }
}
