import { setFlagsFromString } from 'node:v8';

/**
 * V8 optimises in background threads, and on a small machine that took up to half of the CPU time. `brief` is
 * over before optimising pays. `census` has much code that is warm and little that is hot.
 */
const FLAGS = {
  brief: '--no-turbofan --liftoff-only --wasm-lazy-compilation',
  census: '--no-turbo-inlining --wasm-tiering-budget=200000000 --wasm-lazy-compilation',
} as const;

/** Flags come and go, so they are set only on the version that they were measured with. */
const MEASURED_ON = '11.';

export type Workload = keyof typeof FLAGS;

/** Call it once a command's modules are loaded: with other flags, Node compiles its own modules anew. */
export function tuneEngine(workload: Workload): void {
  if (process.versions.v8.startsWith(MEASURED_ON)) setFlagsFromString(FLAGS[workload]);
}
