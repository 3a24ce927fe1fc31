import { runEvaluation } from './run-evaluation.js';

process.exitCode = await runEvaluation(process.argv.slice(2), {
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  env: process.env,
  interrupted: () => new AbortController().signal,
});
