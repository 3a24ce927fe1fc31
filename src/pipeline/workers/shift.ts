import { METHOD } from '../../../scoring/method.js';
import { messageOf } from '../../common/errors.js';
import { pause } from '../../common/process/pause.js';
import { onAbort } from '../../net/index.js';
import { isDatabaseError } from '../../store/errors.js';
import type { JobQueue } from '../../store/jobs/job-queue.js';
import type { Job } from '../../store/jobs/jobs.js';
import { standingOrder } from '../../store/jobs/orders.js';
import { beat, enrol, HEARTBEAT_MS, resign } from '../../store/jobs/presence.js';
import { type JobTaker, takeJobs } from '../../store/jobs/take-jobs.js';
import type { Store } from '../../store/store.js';
import { Assignment } from './assignment.js';
import type { WorkerOptions } from './worker-options.js';

const WITHDRAWN = new Error('the run withdrew its order');

/** A worker's life under one id. It ends when the worker is stopped, or can no longer tell which jobs it holds. */
export class Shift {
  readonly #store: Store;
  readonly #queue: JobQueue;
  readonly #options: WorkerOptions;
  readonly #ending = new AbortController();
  #assignment: Assignment | undefined;

  constructor(store: Store, queue: JobQueue, options: WorkerOptions) {
    this.#store = store;
    this.#queue = queue;
    this.#options = options;
  }

  /** Resolves when the worker is stopped, and rejects on any other end. */
  async work(): Promise<void> {
    const { signal, log } = this.#options;
    const end = (reason: unknown) => this.#end(reason);
    const stopListening = onAbort(signal, () => end(signal.reason));
    const taker: JobTaker = takeJobs(this.#queue, {
      method: METHOD,
      // A job that an unknown worker holds would be taken from it.
      waitForRoom: async () => {
        await enrolled;
        return this.#assignment?.waitForRoom() ?? [];
      },
      work: (job, underWay) => this.#do(job, taker.id, underWay),
      onConfusion: end,
    });
    const enrolled: Promise<void> = enrol(this.#queue, taker.id, METHOD).then(
      () => log?.info({ worker: taker.id, method: METHOD, store: this.#store.location }, 'worker ready'),
      end,
    );

    await enrolled;
    await this.#keepInTouch(taker.id).catch(end);
    stopListening();
    await taker.stop().catch(() => undefined);
    // If the database is away, the run finds this worker gone by itself.
    await resign(this.#queue, taker.id).catch(() => undefined);
    if (!signal.aborted) throw this.#ending.signal.reason;
  }

  #end(reason: unknown): void {
    this.#ending.abort(reason);
    void this.#assignment?.end(reason);
  }

  async #do(job: Job, workerId: string, underWay: () => void): Promise<void> {
    this.#ending.signal.throwIfAborted();
    if (this.#assignment?.orderId !== job.orderId || this.#assignment.hasEnded) {
      void this.#assignment?.end(WITHDRAWN);
      this.#assignment = new Assignment(
        this.#store,
        this.#queue,
        { orderId: job.orderId, workerId },
        this.#options,
      );
    }
    const assignment = this.#assignment;
    try {
      await assignment.work(job, underWay);
    } catch (error) {
      if (error === WITHDRAWN) return;
      if (!this.#ending.signal.aborted) this.#options.log?.error({ cause: messageOf(error) }, 'job failed');
      await assignment.end(error);
      throw error;
    }
  }

  async #keepInTouch(workerId: string): Promise<void> {
    const { signal } = this.#ending;
    let wasInTouch = true;
    while (!signal.aborted) {
      try {
        await this.#checkIn(workerId);
        if (!wasInTouch) this.#options.log?.info({}, 'database is back');
        wasInTouch = true;
      } catch (error) {
        if (!isDatabaseError(error)) throw error;
        if (wasInTouch) this.#options.log?.warn({ cause: messageOf(error) }, 'database is away');
        wasInTouch = false;
      }
      await pause(HEARTBEAT_MS, signal);
    }
  }

  async #checkIn(workerId: string): Promise<void> {
    if (!(await beat(this.#queue, workerId))) throw new Error('it was taken for gone, and lost its jobs');
    // Taken first: one that begins while we ask may belong to a newer order than the answer.
    const assignment = this.#assignment;
    if (!assignment || assignment.hasEnded) return;
    if ((await standingOrder(this.#queue))?.id !== assignment.orderId) await assignment.end(WITHDRAWN);
  }
}
