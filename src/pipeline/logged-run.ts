import type { Log } from '../common/process/log.js';
import type { Store } from '../store/store.js';
import type { RunOptions, RunProgress } from './run-options.js';
import { type RunOutcome, runPipeline } from './run-pipeline.js';

const PROGRESS_INTERVAL_MS = 15_000;

/** A run that tells a log of its progress, its notices and its end. */
export async function loggedRun(store: Store, options: RunOptions, log: Log): Promise<RunOutcome> {
  const startedAt = performance.now();
  let last: { readonly phase: RunProgress['phase']; readonly at: number } | undefined;
  const onProgress = (progress: RunProgress) => {
    const at = performance.now();
    if (progress.phase === last?.phase && at - last.at < PROGRESS_INTERVAL_MS) return;
    last = { phase: progress.phase, at };
    log.info({ ...progress }, 'run progress');
  };

  const outcome = await runPipeline(store, {
    ...options,
    onProgress,
    onNotice: (message) => log.warn({}, message),
  });
  const fields = { ...outcome, seconds: Math.round(performance.now() - startedAt) / 1000 };
  if (outcome.state === 'held') log.error(fields, 'run held');
  else log.info(fields, 'run published');
  return outcome;
}
