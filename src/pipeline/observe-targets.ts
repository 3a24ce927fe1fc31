import { setTimeout as sleep } from 'node:timers/promises';
import { createProber, skippingProber } from '../probes/index.js';
import { withRetries } from '../store/errors.js';
import type { Run } from '../store/runs/runs.js';
import { pendingTargets, runProgress } from '../store/runs/targets.js';
import { readSetting } from '../store/settings.js';
import type { Store } from '../store/store.js';
import { probeTargets } from './probe-targets.js';
import { Recorder } from './recorder.js';
import { DEFAULT_SECOND_TRY_DELAY_MS, type RunOptions } from './run-options.js';

/** Gives each of a run's servers that has no result yet its first try, and then the failed ones their second. */
export async function observeTargets(
  store: Store,
  run: Pick<Run, 'id' | 'sourceId' | 'scope'>,
  options: RunOptions,
): Promise<void> {
  const { signal, secondTryDelayMs = DEFAULT_SECOND_TRY_DELAY_MS } = options;
  const progress = await withRetries(() => runProgress(store, run.id));
  options.onProgress?.({ phase: 'probe', ...progress });
  const recorder = new Recorder(store, run, {
    overrides: (await withRetries(() => readSetting(store, 'overrides'))) ?? [],
    onSaved: (results) => {
      progress.done += results.length;
      options.onProgress?.({ phase: 'probe', ...progress });
      for (const { name, setAside } of results) {
        if (setAside && setAside !== 'throttled') options.onNotice?.(`our own fault on ${name}: ${setAside}`);
      }
    },
  });

  const prober = run.scope.probe ? createProber(options) : skippingProber;
  try {
    for (const attempt of ['first', 'second'] as const) {
      const targets = await withRetries(() => pendingTargets(store, run.id, attempt));
      if (attempt === 'second' && targets.length > 0) await sleep(secondTryDelayMs, undefined, { signal });
      await probeTargets({ attempt, targets, prober, recorder }, options);
    }
  } finally {
    await prober.close();
  }
}
