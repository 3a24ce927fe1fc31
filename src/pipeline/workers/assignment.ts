import { DEFAULT_HOST_RATE } from '../../net/index.js';
import { withRetries } from '../../store/errors.js';
import type { JobQueue } from '../../store/jobs/job-queue.js';
import type { Job } from '../../store/jobs/jobs.js';
import { standingOrder, type WorkOrder } from '../../store/jobs/orders.js';
import { pendingTargets } from '../../store/runs/targets.js';
import type { Store } from '../../store/store.js';
import { Observer } from '../observer.js';
import { documentSharer } from './shared-documents.js';
import { SharedPacer } from './shared-pacer.js';
import type { WorkerOptions } from './worker-options.js';

interface Parties {
  readonly orderId: string;
  readonly workerId: string;
}

/** A worker's part in one order. Its jobs share the limits, the connections and the fetched documents. */
export class Assignment {
  readonly orderId: string;
  readonly #store: Store;
  readonly #options: WorkerOptions;
  readonly #ending = new AbortController();
  /** `undefined` when the order no longer stood. */
  readonly #opened: Promise<{ order: WorkOrder; observer: Observer } | undefined>;
  #saved = 0;

  constructor(store: Store, queue: JobQueue, { orderId, workerId }: Parties, options: WorkerOptions) {
    this.orderId = orderId;
    this.#store = store;
    this.#options = options;
    this.#opened = this.#open(queue, workerId);
  }

  get hasEnded(): boolean {
    return this.#ending.signal.aborted;
  }

  /** The store, not the job, says which of its servers are still to be asked. */
  async work({ attempt, serverIds }: Job, underWay: () => void): Promise<void> {
    const opened = await this.#opened;
    if (!opened) return;
    const runId = opened.order.run.id;
    const targets = await withRetries(() => pendingTargets(this.#store, runId, attempt, serverIds));
    this.#options.log?.debug({ runId, attempt, servers: targets.length }, 'job taken');
    const observed = opened.observer.observe(attempt, targets);
    underWay();
    await observed;
  }

  async waitForRoom(): Promise<string[]> {
    return (await this.#opened.catch(() => undefined))?.observer.queues.waitForRoom() ?? [];
  }

  /** Cuts the probes in flight short. The jobs in hand save what they have, and reject with `reason`. */
  async end(reason: unknown): Promise<void> {
    if (this.hasEnded) return;
    this.#ending.abort(reason);
    const opened = await this.#opened.catch(() => undefined);
    if (!opened) return;
    await opened.observer.close();
    this.#options.log?.info({ runId: opened.order.run.id, servers: this.#saved }, 'left run');
  }

  async #open(queue: JobQueue, workerId: string) {
    const order = await withRetries(() => standingOrder(queue));
    if (order?.id !== this.orderId) return undefined;
    const { concurrency = order.probing.concurrency, env, resolver, log } = this.#options;
    const { hostRate = DEFAULT_HOST_RATE } = order.probing;
    const { signal } = this.#ending;
    const fail = (error: unknown) => void this.end(error);
    const runId = order.run.id;
    const observer = await Observer.open(this.#store, order.run, {
      ...{ ...order.probing, concurrency, env, resolver, signal },
      pacer: hostRate === 0 ? undefined : new SharedPacer(queue, hostRate, fail),
      shareDocument: documentSharer(queue, { orderId: order.id, workerId, signal, onFailure: fail }),
      onSaved: (count) => (this.#saved += count),
      onNotice: (message) => log?.warn({ runId }, message),
    });
    log?.info({ runId }, 'joined run');
    return { order, observer };
  }
}
