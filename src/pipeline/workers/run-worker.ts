import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { METHOD } from '../../../scoring/method.js';
import { messageOf } from '../../common/errors.js';
import type { Log } from '../../common/process/log.js';
import { pause } from '../../common/process/pause.js';
import { onAbort } from '../../net/index.js';
import { isDatabaseError } from '../../store/errors.js';
import {
  HEARTBEAT_MS,
  registerWorker,
  sendHeartbeat,
  unregisterWorker,
} from '../../store/jobs/heartbeats.js';
import { type JobQueue, openJobQueue } from '../../store/jobs/job-queue.js';
import type { Dispatch } from '../../store/jobs/jobs.js';
import { startRunner } from '../../store/jobs/runner.js';
import type { Store } from '../../store/store.js';
import type { WorkerCredentials } from '../observing/sign-ins.js';
import type { CensusPackageOptions, ProbingOptions } from '../run-options.js';
import { dispatchTasks } from './dispatch-tasks.js';

const RESTART_MS = 1000;

/** The run says how to probe. A worker sets only what belongs to its machine. */
export interface WorkerOptions extends Pick<ProbingOptions, 'env' | 'resolver'> {
  /** Servers in flight at once in this worker. Default: the run's. */
  readonly concurrency?: number;
  /** Lets it install and start packages, for runs that ask for that. What it leaves out is as in the run. */
  readonly packages?: CensusPackageOptions;
  /** Its own copy of the run's credentials. It uses only those that the run has too. */
  readonly credentials?: WorkerCredentials;
  /** Stops the worker. Its unfinished servers go to the others. */
  readonly signal: AbortSignal;
  readonly log?: Log;
}

interface Worker {
  readonly id: string;
  readonly store: Store;
  readonly queue: JobQueue;
  readonly options: WorkerOptions;
  readonly warn: (error: unknown) => void;
}

/** Takes the jobs of any run on this PostgreSQL store, until the signal aborts. It outlasts every outage. */
export async function runWorker(store: Store, given: WorkerOptions): Promise<void> {
  const { signal, log } = given;
  const startsPackages = given.packages !== undefined && (await hasSandbox(given));
  const options = startsPackages ? given : { ...given, packages: undefined };
  const queue = await openJobQueue(store);
  let databaseIsAway = false;
  const warn = (error: unknown) => {
    if (databaseIsAway) return;
    databaseIsAway = isDatabaseError(error);
    log?.warn({ cause: messageOf(error) }, databaseIsAway ? 'database is away' : 'worker starts afresh');
  };
  while (!signal.aborted) {
    // A new id after each failure frees whatever the old one held.
    const id = randomUUID();
    try {
      await registerWorker(queue, id, METHOD, startsPackages);
      if (databaseIsAway) log?.info({}, 'database is back');
      databaseIsAway = false;
      log?.info({ worker: id, method: METHOD, store: store.location, startsPackages }, 'worker ready');
      await serveRuns({ id, store, queue, options, warn });
    } catch (error) {
      warn(error);
      await pause(RESTART_MS, signal);
    }
    // If this fails, the run notices the missing heartbeats.
    await unregisterWorker(queue, id).catch(() => undefined);
  }
  await queue.close();
  log?.info({}, 'worker stopped');
}

/** Without one it takes no package's job, which it could only answer with "no sandbox". */
async function hasSandbox({ env, packages, log }: WorkerOptions): Promise<boolean> {
  const { openSandbox } = await import('../../sandbox/index.js');
  const opened = await openSandbox({ env, ...packages?.sandbox });
  if ('sandbox' in opened) await opened.sandbox.close();
  else log?.warn({ cause: opened.problem }, 'no sandbox, so packages are left to others');
  return 'sandbox' in opened;
}

async function serveRuns(worker: Worker): Promise<void> {
  const { signal } = worker.options;
  while (!signal.aborted) {
    const dispatch = await sendHeartbeat(worker.queue, worker.id, []);
    if (dispatch?.method === METHOD) await workOn(dispatch, worker);
    else await pause(HEARTBEAT_MS, signal);
  }
}

/** Runs a dispatch's jobs until it ends or the worker is stopped. Rejects when anything fails. */
async function workOn(dispatch: Dispatch, { id, store, queue, options, warn }: Worker): Promise<void> {
  const leaving = new AbortController();
  const { signal } = leaving;
  const failures: unknown[] = [];
  const onFailure = (error: unknown) => {
    if (signal.aborted) return;
    failures.push(error);
    // Leaving waits for the database, so an outage is logged first.
    if (isDatabaseError(error)) warn(error);
    leaving.abort();
  };

  const tasks = dispatchTasks(store, queue, dispatch, { ...options, workerId: id, signal, onFailure });
  const runners = tasks.handlers.map((handler) => {
    // No job is taken until a heartbeat has named the runner, or the run would free it as abandoned.
    const busyFlags = async (): Promise<string[]> => {
      const flags = await handler.busyFlags();
      await firstHeartbeat.catch(onFailure);
      return flags;
    };
    return startRunner(queue, { ...handler, busyFlags });
  });
  const heartbeat = (): Promise<Dispatch | undefined> =>
    sendHeartbeat(
      queue,
      id,
      runners.map((runner) => runner.id),
    );
  const firstHeartbeat = heartbeat();
  const stopped = once(signal, 'abort').then(() => Promise.all(runners.map((runner) => runner.stop())));
  options.log?.info({ runId: dispatch.run.id }, 'joined run');

  const stopListening = onAbort(options.signal, () => leaving.abort());
  try {
    for (let current = await firstHeartbeat; current?.id === dispatch.id; current = await heartbeat()) {
      await pause(HEARTBEAT_MS, signal);
      if (signal.aborted || options.signal.aborted) break;
    }
  } catch (error) {
    onFailure(error);
  }
  stopListening();
  leaving.abort();
  await stopped;
  options.log?.info({ runId: dispatch.run.id, servers: await tasks.close() }, 'left run');
  if (failures.length > 0) throw failures[0];
}
