import { messageOf } from '../../common/errors.js';
import type { Log } from '../../common/process/log.js';
import { DEFAULT_HOST_RATE } from '../../net/index.js';
import { withRetries } from '../../store/errors.js';
import type { JobQueue } from '../../store/jobs/job-queue.js';
import { type Dispatch, taskName } from '../../store/jobs/jobs.js';
import type { TaskHandler } from '../../store/jobs/runner.js';
import { pendingTargets } from '../../store/runs/targets.js';
import type { Store } from '../../store/store.js';
import { Observer, type ObserverOptions } from '../observing/observer.js';
import { type WorkerCredentials, workerSignIns } from '../observing/sign-ins.js';
import { PackageObserver } from '../packages/package-observer.js';
import { DEFAULT_PACKAGE_CONCURRENCY, queueLimitsOf } from '../run-options.js';
import { readRunSetting } from '../run-setting.js';
import { PACKAGE_TASK, type PackageJob, PROBE_TASK, type ProbeJob } from './plan-jobs.js';
import { type DocumentSharing, documentSharer } from './shared-documents.js';
import { SharedPacer } from './shared-pacer.js';

interface TaskOptions
  extends Pick<ObserverOptions, 'concurrency' | 'env' | 'resolver' | 'packages'>,
    Omit<DocumentSharing, 'dispatchId'> {
  readonly log?: Log;
  readonly credentials?: WorkerCredentials;
}

/** A worker's handling of one dispatch's jobs. They share observers, with their connections and caches. */
export function dispatchTasks(store: Store, queue: JobQueue, dispatch: Dispatch, options: TaskOptions) {
  const { concurrency = dispatch.probing.concurrency, env, resolver, signal, log, onFailure } = options;
  const { hostRate = DEFAULT_HOST_RATE } = dispatch.probing;
  const runId = dispatch.run.id;
  const ownPackageOptions = Object.entries(options.packages ?? {}).filter(([, value]) => value !== undefined);
  let saved = 0;
  const observing: ObserverOptions = {
    ...{ ...dispatch.probing, concurrency, env, resolver, signal },
    packages: { ...dispatch.packages, ...Object.fromEntries(ownPackageOptions) },
    pacer: hostRate === 0 ? undefined : new SharedPacer(queue, hostRate, onFailure),
    shareDocument: documentSharer(queue, { ...options, dispatchId: dispatch.id }),
    onSaved: (count) => (saved += count),
    onNotice: (message) => log?.warn({ runId }, message),
  };
  const opening = readRunSetting(store, dispatch.run, observing).then(async (setting) => ({
    recorder: setting.recorder,
    remotes: new Observer(store, setting, {
      ...observing,
      signInAt: await workerSignIns(dispatch.signsInTo ?? [], options.credentials, observing),
    }),
    packages: new PackageObserver(store, setting, observing),
  }));
  // If they cannot be opened, each job fails with the reason, and so the run learns of it.
  const opened = opening.catch(() => undefined);

  /** A job that is cut short counts as done: the run adds new jobs for the servers that have no result. */
  function reportFailure(error: unknown): void {
    if (signal.aborted) return;
    log?.error({ cause: messageOf(error) }, 'job failed');
    onFailure(error);
    throw error;
  }

  async function probeRemotes({ attempt, serverIds }: ProbeJob): Promise<void> {
    const targets = await withRetries(() => pendingTargets(store, runId, attempt, serverIds));
    log?.debug({ runId, attempt, servers: targets.length }, 'job taken');
    await (await opening).remotes.observeOneByOne(attempt, targets);
  }

  async function checkPackages({ serverId }: PackageJob): Promise<void> {
    log?.debug({ runId, serverId }, 'package job taken');
    const { packages, recorder } = await opening;
    await packages.observe(serverId);
    await recorder.flush();
  }

  const handlers: TaskHandler<ProbeJob | PackageJob>[] = [
    {
      task: taskName(PROBE_TASK, dispatch),
      slots: queueLimitsOf(observing).concurrency,
      work: (job: ProbeJob) => probeRemotes(job).catch(reportFailure),
      busyFlags: async () => (await opened)?.remotes.queues.fullHosts() ?? [],
      onFailure,
    },
  ];
  if (options.packages && dispatch.run.scope.packages) {
    handlers.push({
      task: taskName(PACKAGE_TASK, dispatch),
      slots: observing.packages?.concurrency ?? DEFAULT_PACKAGE_CONCURRENCY,
      work: (job: PackageJob) => checkPackages(job).catch(reportFailure),
      busyFlags: async () => [],
      onFailure,
    });
  }

  return {
    handlers,
    /** Resolves with the number of results saved. */
    async close(): Promise<number> {
      const observers = await opened;
      await observers?.remotes.close();
      await observers?.packages.close();
      return saved;
    },
  };
}
