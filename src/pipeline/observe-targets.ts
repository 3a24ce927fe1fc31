import { setTimeout as sleep } from 'node:timers/promises';
import { withRetries } from '../store/errors.js';
import { type Attempt, pendingTargets, runProgress } from '../store/runs/targets.js';
import type { Store } from '../store/store.js';
import { Observer, type RunIdentity } from './observer.js';
import { DEFAULT_SECOND_TRY_DELAY_MS, type RunOptions } from './run-options.js';
import { Dispatcher } from './workers/dispatcher.js';

/**
 * Gives each of a run's servers that has no result yet its first try, and then the failed ones their second.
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
  const observer = await Observer.open(store, run, { ...options, onSaved });

  async function completePass(attempt: Attempt, delayMs: number): Promise<void> {
    const pending = () => withRetries(() => pendingTargets(store, run.id, attempt));
    let targets = await pending();
    if (delayMs > 0 && targets.length > 0) await sleep(delayMs, undefined, { signal });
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

  try {
    await dispatcher.start();
    await recount();
    const startedAt = performance.now();
    await completePass('first', 0);
    await completePass('second', secondTryDelayMs - (performance.now() - startedAt));
  } finally {
    await observer.close();
    await dispatcher.close();
  }
}
