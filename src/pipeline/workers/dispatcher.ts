import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { METHOD } from '../../../scoring/method.js';
import { pause } from '../../common/process/pause.js';
import { StoreError, withRetries } from '../../store/errors.js';
import { countWorkers, freeAbandonedJobs } from '../../store/jobs/heartbeats.js';
import { findQueueSchema, type JobQueue, openJobQueue } from '../../store/jobs/job-queue.js';
import {
  addJobs,
  backlogOf,
  type Dispatch,
  endDispatch,
  type NewJob,
  startDispatch,
  taskName,
} from '../../store/jobs/jobs.js';
import type { Attempt, RunTarget } from '../../store/runs/targets.js';
import type { Store } from '../../store/store.js';
import { urlDigest } from '../observing/sign-ins.js';
import type { RunOptions } from '../run-options.js';
import type { RunIdentity } from '../run-setting.js';
import { PACKAGE_TASK, PROBE_TASK, planJobs, planPackageJobs } from './plan-jobs.js';

const POLL_MS = 200;
/** How often the workers and the results are counted. */
const COUNT_MS = 1000;

/** Gives a run's probing to the workers. On the embedded store there are never any. */
export class Dispatcher {
  readonly #store: Store;
  readonly #run: RunIdentity;
  readonly #options: RunOptions;
  readonly #wantsWorkers: boolean;
  readonly #closing = new AbortController();
  #workers: number | undefined;
  #packageWorkers = 0;
  #counting: Promise<void> | undefined;
  #queue: JobQueue | undefined;
  #dispatch: Dispatch | undefined;

  constructor(store: Store, run: RunIdentity, options: RunOptions) {
    this.#store = store;
    this.#run = run;
    this.#options = options;
    this.#wantsWorkers = store.kind === 'postgres' && run.scope.probe && options.workers !== false;
  }

  /** Cancels the jobs that a killed run left, and starts to count the workers. */
  async start(): Promise<void> {
    if (await withRetries(() => findQueueSchema(this.#store))) await this.#cancelJobs();
    if (!this.#wantsWorkers) return;
    await withRetries(() => this.#countWorkers());
    this.#counting = this.#keepCounting();
  }

  /** Whether the workers, and not this process, should probe now. */
  usesWorkers(): boolean {
    return this.#wantsWorkers && (this.#options.workers === true || Boolean(this.#workers));
  }

  /** Whether the workers that start packages, and not this process, should do so now. */
  usesPackageWorkers(): boolean {
    const wanted = this.#wantsWorkers && this.#run.scope.packages === true;
    return wanted && (this.#options.workers === true || this.#packageWorkers > 0);
  }

  /** Resolves when no job is left, or no worker. Some targets may then still have no result. */
  probe(attempt: Attempt, targets: readonly RunTarget[], recount: () => Promise<void>): Promise<void> {
    const jobs = planJobs(attempt, targets, this.#options);
    return this.#runJobs(PROBE_TASK, jobs, () => this.usesWorkers(), recount);
  }

  /** The same for the packages of these servers. */
  checkPackages(serverIds: readonly number[], recount: () => Promise<void>): Promise<void> {
    if (this.#packageWorkers === 0) {
      this.#options.onNotice?.(
        'waiting for a worker with a sandbox: start one with `assay worker --packages`',
      );
    }
    return this.#runJobs(PACKAGE_TASK, planPackageJobs(serverIds), () => this.usesPackageWorkers(), recount);
  }

  async #runJobs(
    task: string,
    jobs: readonly NewJob<unknown>[],
    hasWorkers: () => boolean,
    recount: () => Promise<void>,
  ): Promise<void> {
    const queue = await this.#openQueue();
    this.#dispatch ??= this.#newDispatch();
    const dispatch = this.#dispatch;
    await withRetries(() => addJobs(queue, taskName(task, dispatch), jobs));
    await withRetries(() => startDispatch(queue, dispatch));

    for (let countedAt = performance.now(); hasWorkers(); await this.#waitForJobs(queue)) {
      const { jobs: left, failure } = await withRetries(() => backlogOf(queue));
      if (failure !== null) throw new StoreError(`the workers cannot finish a job: ${failure}`);
      if (left === 0) return recount();
      if (performance.now() - countedAt < COUNT_MS) continue;
      await recount();
      countedAt = performance.now();
    }
    await this.#cancelJobs();
    await recount();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#counting;
    if (!this.#queue) return;
    // If the database is away, the next run ends the dispatch.
    await endDispatch(this.#queue).catch(() => undefined);
    await this.#queue.close();
  }

  async #openQueue(): Promise<JobQueue> {
    this.#queue ??= await withRetries(() => openJobQueue(this.#store));
    return this.#queue;
  }

  #newDispatch(): Dispatch {
    const { id, sourceId, scope } = this.#run;
    const { allowPrivate, timeoutMs, hostRate, contact, concurrency, hostConcurrency } = this.#options;
    const { packages = {} } = this.#options;
    const { npmRegistry, pypiIndex, allowedRegistries, advisories } = packages;
    return {
      id: randomUUID(),
      method: METHOD,
      run: { id, sourceId, scope },
      probing: { allowPrivate, timeoutMs, hostRate, contact, concurrency, hostConcurrency },
      signsInTo: this.#options.credentials?.map(({ url }) => urlDigest(url)),
      packages: { npmRegistry, pypiIndex, allowedRegistries, advisories, concurrency: packages.concurrency },
    };
  }

  /** Ends the current dispatch, whichever run started it, and waits until none of its jobs is running. */
  async #cancelJobs(): Promise<void> {
    const queue = await this.#openQueue();
    this.#dispatch = undefined;
    for (; ; await this.#waitForJobs(queue)) {
      await withRetries(() => endDispatch(queue));
      if ((await withRetries(() => backlogOf(queue))).jobs === 0) return;
    }
  }

  async #waitForJobs(queue: JobQueue): Promise<void> {
    const { signal, onNotice } = this.#options;
    const gone = await withRetries(() => freeAbandonedJobs(queue));
    if (gone > 0 && this.#dispatch) onNotice?.('a worker is gone; its jobs go back to the queue');
    await sleep(POLL_MS, undefined, { signal });
  }

  async #keepCounting(): Promise<void> {
    const { signal } = this.#closing;
    for (await pause(COUNT_MS, signal); !signal.aborted; await pause(COUNT_MS, signal)) {
      // While the database is away, the last count is used.
      await this.#countWorkers().catch(() => undefined);
    }
  }

  async #countWorkers(): Promise<void> {
    const { usable, startPackages, others } = await countWorkers(this.#store, METHOD);
    const { onNotice, workers: required } = this.#options;
    const before = this.#workers;
    this.#workers = usable;
    this.#packageWorkers = startPackages;
    if (before === undefined && others > 0)
      onNotice?.(`${others} of the workers run another release, and get no job`);
    if (usable === before) return;
    if (usable > 0) onNotice?.(usable === 1 ? '1 worker is up' : `${usable} workers are up`);
    else if (required) onNotice?.('waiting for a worker: start one with `assay worker`');
    else if (before) onNotice?.('no worker is left, so this process goes on alone');
  }
}
