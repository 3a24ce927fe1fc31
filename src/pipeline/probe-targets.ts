import type { Prober } from '../probes/index.js';
import type { Attempt, RunTarget } from '../store/runs/targets.js';
import { forEachTarget } from './host-queues.js';
import { hasPassingFailure } from './passing-failure.js';
import type { Recorder } from './recorder.js';
import { DEFAULT_CONCURRENCY, PACED_HOST_CONCURRENCY, type ProbingOptions } from './run-options.js';
import { byFirstUrl, SharedProbes } from './shared-probes.js';

export interface Pass {
  readonly attempt: Attempt;
  readonly targets: readonly RunTarget[];
  readonly prober: Pick<Prober, 'probeRemote'>;
  readonly recorder: Recorder;
}

/** Probes each target once, and resolves when every result is saved. */
export async function probeTargets(
  { attempt, targets, prober, recorder }: Pass,
  options: ProbingOptions,
): Promise<void> {
  const { concurrency = DEFAULT_CONCURRENCY, hostRate, signal } = options;
  // Half the places at most, so that one host can never take them all.
  const half = Math.ceil(concurrency / 2);
  const hostConcurrency =
    options.hostConcurrency ?? (hostRate === 0 ? half : Math.min(half, PACED_HOST_CONCURRENCY));
  const probes = new SharedProbes(prober, targets);

  try {
    await forEachTarget(
      targets.toSorted(byFirstUrl),
      { concurrency, hostConcurrency, signal },
      async (target) => {
        const endpoints = await probes.endpointsOf(target);
        // A probe that we cut short says nothing of the server.
        if (signal?.aborted) return;
        if (attempt === 'first' && hasPassingFailure(endpoints))
          return recorder.deferToSecondTry(target.serverId);
        await recorder.record({ serverId: target.serverId, observedAt: new Date().toISOString(), endpoints });
      },
    );
  } finally {
    await recorder.flush();
  }
}
