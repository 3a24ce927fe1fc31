import { messageOf } from '../../common/errors.js';
import type { Log } from '../../common/process/log.js';
import { DEFAULT_HOST_RATE } from '../../net/index.js';
import { withRetries } from '../../store/errors.js';
import type { JobQueue } from '../../store/jobs/job-queue.js';
import { type Dispatch, taskName } from '../../store/jobs/jobs.js';
import { pendingTargets } from '../../store/runs/targets.js';
import type { Store } from '../../store/store.js';
import { Observer, type ObserverOptions } from '../observer.js';
import { queueLimitsOf } from '../run-options.js';
import { PROBE_TASK, type ProbeJob } from './plan-jobs.js';
import { type DocumentSharing, documentSharer } from './shared-documents.js';
import { SharedPacer } from './shared-pacer.js';

interface TaskOptions
  extends Pick<ObserverOptions, 'concurrency' | 'env' | 'resolver'>,
    Omit<DocumentSharing, 'dispatchId'> {
  readonly log?: Log;
}

/** A worker's handling of one dispatch's probe jobs. They share an observer, with its connections and caches. */
export function probeTask(store: Store, queue: JobQueue, dispatch: Dispatch, options: TaskOptions) {
  const { concurrency = dispatch.probing.concurrency, env, resolver, signal, log, onFailure } = options;
  const { hostRate = DEFAULT_HOST_RATE } = dispatch.probing;
  const probing = { ...dispatch.probing, concurrency, env, resolver, signal };
  const runId = dispatch.run.id;
  let saved = 0;
  const opening = Observer.open(store, dispatch.run, {
    ...probing,
    pacer: hostRate === 0 ? undefined : new SharedPacer(queue, hostRate, onFailure),
    shareDocument: documentSharer(queue, { ...options, dispatchId: dispatch.id }),
    onSaved: (count) => (saved += count),
    onNotice: (message) => log?.warn({ runId }, message),
  });
  // If it cannot be opened, each job fails with the reason, and so the run learns of it.
  const opened = opening.catch(() => undefined);

  /** A job that is cut short counts as done: the run adds new jobs for the servers that have no result. */
  async function work({ attempt, serverIds }: ProbeJob): Promise<void> {
    try {
      const targets = await withRetries(() => pendingTargets(store, runId, attempt, serverIds));
      log?.debug({ runId, attempt, servers: targets.length }, 'job taken');
      await (await opening).observeOneByOne(attempt, targets);
    } catch (error) {
      if (signal.aborted) return;
      log?.error({ cause: messageOf(error) }, 'job failed');
      onFailure(error);
      throw error;
    }
  }

  return {
    task: taskName(PROBE_TASK, dispatch),
    slots: queueLimitsOf(probing).concurrency,
    work,
    busyFlags: async () => (await opened)?.queues.fullHosts() ?? [],
    /** Resolves with the number of results saved. */
    async close(): Promise<number> {
      await (await opened)?.close();
      return saved;
    },
  };
}
