import { runPipeline } from '../../src/pipeline/run-pipeline.js';
import type { Store } from '../../src/store/store.js';

/** Two real runs over a local fleet, so that the second's observations have a history. */
export async function runTwoNights(store: Store, registry: string) {
  const options = { registry, allowPrivate: true, hostRate: 0, secondTryDelayMs: 0, env: {} };
  await runPipeline(store, options);
  await runPipeline(store, options);
}
