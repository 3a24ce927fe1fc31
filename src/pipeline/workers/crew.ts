import { setTimeout as sleep } from 'node:timers/promises';
import { METHOD } from '../../../scoring/method.js';
import { withRetries } from '../../store/errors.js';
import { countWorkers } from '../../store/jobs/presence.js';
import { hasJobQueue } from '../../store/jobs/queue-schema.js';
import type { Attempt, RunTarget } from '../../store/runs/targets.js';
import type { Store } from '../../store/store.js';
import type { RunIdentity } from '../observer.js';
import type { RunOptions } from '../run-options.js';
import type { Dispatcher } from './dispatcher.js';

const POLL_MS = 100;
/** How often the workers and the results are counted. */
const ROLL_CALL_MS = 1000;

/** The workers, as a run sees them. On the embedded store there never are any. */
export class Crew {
  readonly #store: Store;
  readonly #run: RunIdentity;
  readonly #options: RunOptions;
  readonly #isWanted: boolean;
  #workers: number | undefined;
  #dispatcher: Dispatcher | undefined;
  #watch: NodeJS.Timeout | undefined;
  #rollCall: Promise<unknown> | undefined;

  constructor(store: Store, run: RunIdentity, options: RunOptions) {
    this.#store = store;
    this.#run = run;
    this.#options = options;
    this.#isWanted = store.kind === 'postgres' && run.scope.probe && options.workers !== false;
  }

  /** Calls off the jobs that a killed run left, and starts to watch for workers. */
  async muster(): Promise<void> {
    if (await withRetries(() => hasJobQueue(this.#store))) await this.#openDispatcher();
    if (!this.#isWanted) return;
    await withRetries(() => this.#count());
    this.#watch = setInterval(() => {
      // While the database is away, the last count stands.
      this.#rollCall ??= this.#count()
        .catch(() => undefined)
        .finally(() => (this.#rollCall = undefined));
    }, ROLL_CALL_MS);
  }

  /** Whether the probing is for the workers to do. */
  isReady(): boolean {
    return this.#isWanted && (this.#options.workers === true || Boolean(this.#workers));
  }

  /** Resolves when the workers have done the targets, or are all gone. */
  async handOver(
    attempt: Attempt,
    targets: readonly RunTarget[],
    recount: () => Promise<void>,
  ): Promise<void> {
    const { signal } = this.#options;
    const dispatcher = await this.#openDispatcher();
    await dispatcher.dispatch(attempt, targets);
    for (let countedAt = performance.now(); await dispatcher.hasBacklog(); ) {
      if (!this.isReady()) await dispatcher.recall();
      await sleep(POLL_MS, undefined, { signal });
      if (performance.now() - countedAt < ROLL_CALL_MS) continue;
      await recount();
      countedAt = performance.now();
    }
    await recount();
  }

  async dismiss(): Promise<void> {
    clearInterval(this.#watch);
    await this.#rollCall;
    await this.#dispatcher?.close();
  }

  async #openDispatcher(): Promise<Dispatcher> {
    if (this.#dispatcher) return this.#dispatcher;
    // Loaded only now, so that a run without workers never pays for graphile-worker.
    const { Dispatcher } = await import('./dispatcher.js');
    this.#dispatcher = await Dispatcher.open(this.#store, this.#run, this.#options);
    await this.#dispatcher.recall();
    return this.#dispatcher;
  }

  async #count(): Promise<void> {
    const { fit, unfit } = await countWorkers(this.#store, METHOD);
    const { onNotice, workers: required } = this.#options;
    const before = this.#workers;
    this.#workers = fit;
    if (before === undefined && unfit > 0)
      onNotice?.(`${unfit} of the workers run another release, and get no job`);
    if (fit === before) return;
    if (fit > 0) onNotice?.(fit === 1 ? '1 worker is up' : `${fit} workers are up`);
    else if (required) onNotice?.('waiting for a worker: start one with `assay worker`');
    else if (before) onNotice?.('no worker is left, so this process goes on alone');
  }
}
