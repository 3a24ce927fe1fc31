import type { Log } from '../../common/process/log.js';
import type { ProbingOptions } from '../run-options.js';

/** How to probe is for the run to say. A worker sets only what belongs to its machine. */
export interface WorkerOptions extends Pick<ProbingOptions, 'env' | 'resolver'> {
  /** Servers in flight at once in this worker. Default: the run's. */
  readonly concurrency?: number;
  /** Stops the worker, which hands its jobs back. */
  readonly signal: AbortSignal;
  readonly log?: Log;
}
