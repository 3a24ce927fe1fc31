import type { ProbeId, Probes } from '../../scoring/observation/probes.js';
import { failureOfError } from '../net/index.js';
import { unattemptedProbes, voidsObservation } from './results.js';

/** One time-out may be a slow list. After two, the server has stopped answering. */
const MAX_TIMEOUTS = 2;

/** Collects one endpoint's results, and knows when to stop asking. */
export class ProbeRun {
  readonly probes: Probes;
  readonly #signal: AbortSignal;
  #timeouts = 0;
  #stopped = false;

  constructor(overHttp: boolean, signal: AbortSignal) {
    this.probes = unattemptedProbes(overHttp);
    this.#signal = signal;
  }

  /** Runs a probe that sends something, unless asking has stopped. A throw becomes that probe's failure. */
  async ask<Id extends ProbeId>(id: Id, probe: () => Promise<Probes[Id]>): Promise<void> {
    if (this.#stopped) return;
    try {
      // Recorded as a failure, so that an interrupted run cannot pass for a finished one.
      this.#signal.throwIfAborted();
      this.probes[id] = await probe();
    } catch (error) {
      this.probes[id] = failureOfError(error);
    }
    const result: Probes[ProbeId] = this.probes[id];
    if (result.state !== 'failed') return;
    if (result.cause === 'timeout') this.#timeouts++;
    this.#stopped = voidsObservation(result) || this.#signal.aborted || this.#timeouts >= MAX_TIMEOUTS;
  }
}
