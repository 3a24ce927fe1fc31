import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { withRetries } from '../../store/errors.js';
import { pendingPackageServers } from '../../store/runs/package-targets.js';
import { type Attempt, pendingTargets, type RunTarget, runProgress } from '../../store/runs/targets.js';
import type { Store } from '../../store/store.js';
import { recordFailedInstalls } from '../packages/failed-installs.js';
import { PackageObserver } from '../packages/package-observer.js';
import { DEFAULT_PACKAGE_CONCURRENCY, DEFAULT_SECOND_TRY_DELAY_MS, type RunOptions } from '../run-options.js';
import { type RunIdentity, readRunSetting } from '../run-setting.js';
import { Dispatcher } from '../workers/dispatcher.js';
import { Observer } from './observer.js';

/**
 * Gives each of a run's servers that has no result yet its first try, and then the failed ones their second.
 * Packages come last, so that the work of installing them can neither delay a remote nor pass for its latency.
 * Workers probe while any is up, and this process otherwise. After each change, the store says what is left.
 */
export async function observeTargets(store: Store, run: RunIdentity, options: RunOptions): Promise<void> {
  const { signal, secondTryDelayMs = DEFAULT_SECOND_TRY_DELAY_MS } = options;
  const progress = { done: 0, total: 0 };
  const showProgress = () => options.onProgress?.({ phase: 'probe', ...progress });
  const recount = async () => {
    Object.assign(progress, await withRetries(() => runProgress(store, run.id)));
    showProgress();
  };
  const onSaved = (count: number) => {
    progress.done += count;
    showProgress();
  };

  const dispatcher = new Dispatcher(store, run, options);
  const setting = await readRunSetting(store, run, { ...options, onSaved });
  const observer = new Observer(store, setting, options);
  const packageObserver = new PackageObserver(store, setting, options);

  async function completePass(attempt: Attempt, notBefore = 0): Promise<void> {
    const pending = () => withRetries(() => pendingTargets(store, run.id, attempt));
    let targets = await pending();
    if (targets.length > 0) await waitUntil(notBefore, targets);
    for (; targets.length > 0; targets = await pending()) {
      if (dispatcher.usesWorkers()) {
        await dispatcher.probe(attempt, targets, recount);
        continue;
      }
      let workersCame = false;
      await observer.observe(attempt, targets, () => (workersCame ||= dispatcher.usesWorkers()));
      if (!workersCame) return;
    }
  }

  /** A small run waits before its second tries. No remote is in flight then, so other servers' packages may start. */
  async function waitUntil(time: number, waiting: readonly RunTarget[]): Promise<void> {
    const isOver = () => performance.now() >= time;
    if (run.scope.packages && !isOver()) {
      const unready = new Set(waiting.map(({ serverId }) => serverId));
      const due = await withRetries(() => pendingPackageServers(store, run.id));
      await observePackagesHere(
        due.filter((serverId) => !unready.has(serverId)),
        isOver,
      );
    }
    if (!isOver()) await sleep(time - performance.now(), undefined, { signal });
  }

  async function completePackages(): Promise<void> {
    const pending = () => withRetries(() => pendingPackageServers(store, run.id));
    for (let serverIds = await pending(); serverIds.length > 0; serverIds = await pending()) {
      if (dispatcher.usesPackageWorkers()) await dispatcher.checkPackages(serverIds, recount);
      else await observePackagesHere(serverIds);
    }
    if (run.scope.packages) await recordFailedInstalls(store, setting, options);
  }

  /** The first failure, an abort or the arrival of workers stops it, once the checks in flight have ended. */
  async function observePackagesHere(
    serverIds: readonly number[],
    shouldStop?: () => boolean,
  ): Promise<void> {
    const queue = new PQueue({ concurrency: options.packages?.concurrency ?? DEFAULT_PACKAGE_CONCURRENCY });
    const failures: unknown[] = [];
    for (const serverId of serverIds) {
      void queue.add(async () => {
        if (failures.length > 0 || signal?.aborted || dispatcher.usesPackageWorkers() || shouldStop?.())
          return;
        await packageObserver.observe(serverId).catch((error: unknown) => failures.push(error));
      });
    }
    await queue.onIdle();
    await setting.recorder.flush();
    signal?.throwIfAborted();
    if (failures.length > 0) throw failures[0];
  }

  try {
    await dispatcher.start();
    // Now, so that unreadable advisories are not found out after hours of probing.
    if (run.scope.packages && !dispatcher.usesPackageWorkers()) await packageObserver.openProber();
    await recount();
    const startedAt = performance.now();
    await completePass('first');
    await completePass('second', startedAt + secondTryDelayMs);
    await completePackages();
  } finally {
    await packageObserver.close();
    await observer.close();
    await dispatcher.close();
  }
}
