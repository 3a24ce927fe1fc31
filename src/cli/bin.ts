import { codeOf } from '../common/errors.js';
import { startEarlyJudge } from './process/early-judge.js';
import { tuneEngine } from './process/tune-engine.js';

const argv = process.argv.slice(2);
const earlyJudge = argv[0] === 'check' ? startEarlyJudge() : undefined;
const { main } = await import('./main.js');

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

process.exitCode = await main(argv, {
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  env: process.env,
  interrupted,
  uptimeMs: () => performance.now(),
  tuneEngine,
  earlyJudge,
});
