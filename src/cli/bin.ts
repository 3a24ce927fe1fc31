import { codeOf } from '../common/errors.js';
import { main } from './main.js';

let interruption: AbortController | undefined;

/** The first signal asks the command to stop cleanly; a second one ends the process. */
function interrupted(): AbortSignal {
  if (interruption) return interruption.signal;
  const controller = new AbortController();
  interruption = controller;
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => controller.abort());
  return controller.signal;
}

// `assay list | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

process.exitCode = await main(process.argv.slice(2), {
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  env: process.env,
  interrupted,
  uptimeMs: () => performance.now(),
});
