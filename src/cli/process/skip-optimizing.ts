import { setFlagsFromString } from 'node:v8';

/** V8's flags change between versions, so these are set only on the one that they were measured with. */
const MEASURED_ON = '11.';

/**
 * Turns off V8's optimising compilers, for a command that ends before they pay. Call it after the command's
 * modules are loaded, because a change of flags makes Node compile its own modules again.
 */
export function skipOptimizing(): void {
  if (process.versions.v8.startsWith(MEASURED_ON)) {
    setFlagsFromString('--no-turbofan --liftoff-only --wasm-lazy-compilation');
  }
}
