import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { runTaskList, type WorkerEvents } from 'graphile-worker';
import { withRetries } from '../errors.js';
import { type JobQueue, SILENT } from './job-queue.js';
import { countJobsHeld, HANDED_BACK, type Job, taskName } from './jobs.js';

/** The most jobs that a worker holds. `waitForRoom` decides how many it really takes. */
const SLOTS = 256;
const IDLE_POLL_MS = 200;
/** While jobs are being passed over, there will soon be room for one. */
const BUSY_POLL_MS = 25;

export interface JobHandler {
  readonly method: string;
  /** Resolves when another job is wanted, with the hosts whose pieces are not. */
  waitForRoom(): Promise<string[]>;
  /** The next job is not looked for until this one calls `underWay`, or ends. */
  work(job: Job, underWay: () => void): Promise<void>;
  /** The queue and this worker no longer agree on what it holds. It should stop, and start afresh. */
  onConfusion(error: unknown): void;
}

export interface JobTaker {
  /** What its jobs are locked by. */
  readonly id: string;
  /** Takes no more, and waits for the jobs in hand. One that throws from now on is handed back. */
  stop(): Promise<void>;
}

/**
 * Takes jobs one at a time, as there is room. graphile-worker would fill all its slots at once, and the
 * first worker would then sit on jobs that the second could be doing.
 */
export function takeJobs(queue: JobQueue, handler: JobHandler): JobTaker {
  const turnstile = new Turnstile();
  const events: WorkerEvents = new EventEmitter();
  let pollMs = IDLE_POLL_MS;
  let inHand = 0;
  let stopping = false;

  async function awaitTurn(): Promise<string[]> {
    await turnstile.enter();
    const busyHosts = stopping ? [] : await handler.waitForRoom();
    pollMs = busyHosts.length > 0 ? BUSY_POLL_MS : IDLE_POLL_MS;
    return busyHosts;
  }

  async function task(payload: unknown): Promise<void> {
    const underWay = turnstile.exit();
    inHand++;
    try {
      await handler.work(payload as Job, underWay);
    } catch (error) {
      throw stopping ? new Error(HANDED_BACK) : error;
    } finally {
      inHand--;
      underWay();
    }
  }

  /** The database may have locked a job for us, and gone down before it could say so. */
  async function recover(error: unknown): Promise<void> {
    const leave = turnstile.exit();
    if (inHand === 0 || (await withRetries(() => countJobsHeld(queue, pool.id))) > inHand) throw error;
    await sleep(IDLE_POLL_MS);
    leave();
  }

  events.on('worker:getJob:empty', () => stopping || setTimeout(turnstile.exit(), pollMs));
  events.on('worker:getJob:error', ({ error }) => recover(error).catch(handler.onConfusion));
  events.on('pool:fatalError', ({ error }) => handler.onConfusion(error));
  const pool = runTaskList(
    {
      ...{ events, schema: queue.schema, logger: SILENT, noHandleSignals: true },
      ...{ concurrency: SLOTS, pollInterval: 1, forbiddenFlags: awaitTurn },
      // Only when batched does graphile-worker retry these, instead of leaving a rejection unhandled.
      preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
    },
    { [taskName(handler.method)]: task },
    queue.pool,
  );
  pool.promise.catch(handler.onConfusion);

  return {
    id: pool.id,
    async stop() {
      stopping = true;
      const stopped = pool.gracefulShutdown();
      turnstile.open();
      await stopped;
    },
  };
}

/** Lets one through at a time, until it is opened for good. */
class Turnstile {
  readonly #waiting: (() => void)[] = [];
  #state: 'free' | 'taken' | 'open' = 'free';

  async enter(): Promise<void> {
    if (this.#state === 'taken') await new Promise<void>((resolve) => this.#waiting.push(resolve));
    else if (this.#state === 'free') this.#state = 'taken';
  }

  /** The way out for whoever is inside. Calling it again does nothing. */
  exit(): () => void {
    let used = false;
    return () => {
      if (used || this.#state === 'open') return;
      used = true;
      const next = this.#waiting.shift();
      if (next) next();
      else this.#state = 'free';
    };
  }

  open(): void {
    this.#state = 'open';
    for (const next of this.#waiting.splice(0)) next();
  }
}
