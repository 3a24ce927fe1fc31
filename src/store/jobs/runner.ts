import { EventEmitter } from 'node:events';
import { runTaskList, type WorkerEvents } from 'graphile-worker';
import type { JobQueue } from './job-queue.js';

/** Each idle slot polls by itself, so the interval grows with their number. */
const POLL_MS_A_SLOT = 15;
const MIN_POLL_MS = 100;

export interface TaskHandler<Payload> {
  readonly task: string;
  /** How many of its jobs run at once. */
  readonly slots: number;
  work(payload: Payload): Promise<void>;
  /** Awaited before each job is taken. Jobs with one of these flags are left to other workers. */
  busyFlags(): Promise<string[]>;
  /** The runner may hold a job that it will never end, and must be stopped. */
  onFailure(error: unknown): void;
}

export interface JobRunner {
  /** Its jobs are locked under this id. */
  readonly id: string;
  /** Takes no more jobs, and waits for those that are running. */
  stop(): Promise<void>;
}

/** Runs one task's jobs. Each task has a runner and slots of its own, so that none holds up another. */
export function startRunner<Payload>(queue: JobQueue, handler: TaskHandler<Payload>): JobRunner {
  const events: WorkerEvents = new EventEmitter();
  // The database may have locked a job for us, and failed before it could say so.
  events.on('worker:getJob:error', ({ error }) => handler.onFailure(error));
  events.on('pool:fatalError', ({ error }) => handler.onFailure(error));
  const options = {
    ...queue.options,
    events,
    noHandleSignals: true,
    concurrency: handler.slots,
    pollInterval: Math.max(MIN_POLL_MS, handler.slots * POLL_MS_A_SLOT),
    forbiddenFlags: handler.busyFlags,
    // Without batching, a failure to end a job is an unhandled rejection.
    preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
  };
  const tasks = { [handler.task]: (payload: unknown) => handler.work(payload as Payload) };
  const pool = runTaskList(options, tasks, queue.pool);
  pool.promise.catch(handler.onFailure);

  return {
    id: pool.id,
    async stop() {
      await Promise.allSettled([pool.gracefulShutdown()]);
      // graphile-worker keeps the options for ever, and they would keep the handler's caches alive.
      events.removeAllListeners();
      options.forbiddenFlags = noFlags;
    },
  };
}

async function noFlags(): Promise<string[]> {
  return [];
}
