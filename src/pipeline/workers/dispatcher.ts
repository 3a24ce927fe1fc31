import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { METHOD } from '../../../scoring/method.js';
import { StoreError, withRetries } from '../../store/errors.js';
import { type JobQueue, openJobQueue } from '../../store/jobs/job-queue.js';
import { addJobs, backlogOf } from '../../store/jobs/jobs.js';
import { placeOrder, type WorkOrder, withdrawOrder } from '../../store/jobs/orders.js';
import { reclaimJobs } from '../../store/jobs/presence.js';
import type { Attempt, RunTarget } from '../../store/runs/targets.js';
import type { Store } from '../../store/store.js';
import type { RunIdentity } from '../observer.js';
import type { RunOptions } from '../run-options.js';
import { planJobs } from './plan-jobs.js';

const RECALL_POLL_MS = 100;
const RECLAIM_MS = 500;

/** A run's end of the job queue. */
export class Dispatcher {
  readonly #queue: JobQueue;
  readonly #run: RunIdentity;
  readonly #options: RunOptions;
  #order: WorkOrder | undefined;
  #reclaimedAt = 0;

  static async open(store: Store, run: RunIdentity, options: RunOptions): Promise<Dispatcher> {
    return new Dispatcher(await withRetries(() => openJobQueue(store)), run, options);
  }

  private constructor(queue: JobQueue, run: RunIdentity, options: RunOptions) {
    this.#queue = queue;
    this.#run = run;
    this.#options = options;
  }

  async dispatch(attempt: Attempt, targets: readonly RunTarget[]): Promise<void> {
    this.#order ??= this.#newOrder();
    const order = this.#order;
    const jobs = planJobs(targets, order.probing);
    await withRetries(() => placeOrder(this.#queue, order));
    await withRetries(() => addJobs(this.#queue, order, attempt, jobs));
  }

  /** Whether jobs are left. It frees those of workers that are gone, and rejects when one keeps failing. */
  async hasBacklog(): Promise<boolean> {
    const { jobs, failure } = await withRetries(() => backlogOf(this.#queue));
    if (failure !== null) throw new StoreError(`the workers cannot finish a job: ${failure}`);
    if (jobs > 0) await this.#reclaim();
    return jobs > 0;
  }

  /** Ends the standing order, whoever placed it, and waits until no worker is at it. */
  async recall(): Promise<void> {
    this.#order = undefined;
    for (;;) {
      await withRetries(() => withdrawOrder(this.#queue));
      if ((await withRetries(() => backlogOf(this.#queue))).jobs === 0) return;
      await this.#reclaim();
      await sleep(RECALL_POLL_MS, undefined, { signal: this.#options.signal });
    }
  }

  async close(): Promise<void> {
    // If the database is away, the next run recalls the order.
    await withdrawOrder(this.#queue).catch(() => undefined);
    await this.#queue.close();
  }

  async #reclaim(): Promise<void> {
    if (performance.now() - this.#reclaimedAt < RECLAIM_MS) return;
    const gone = await withRetries(() => reclaimJobs(this.#queue));
    this.#reclaimedAt = performance.now();
    if (gone > 0 && this.#order) this.#options.onNotice?.('a worker is gone; its jobs go back to the queue');
  }

  #newOrder(): WorkOrder {
    const { id, sourceId, scope } = this.#run;
    const { allowPrivate, timeoutMs, hostRate, contact, concurrency, hostConcurrency } = this.#options;
    return {
      id: randomUUID(),
      method: METHOD,
      run: { id, sourceId, scope },
      probing: { allowPrivate, timeoutMs, hostRate, contact, concurrency, hostConcurrency },
    };
  }
}
