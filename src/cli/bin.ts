import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { Writable } from 'node:stream';
import { startEarlyJudge } from './process/early-judge.js';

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

/** On a file, Node's own stdout drops the rest of a short write, which is how a full disk first shows. */
function fileStdout(): Writable {
  return new Writable({
    write(chunk, _encoding, done) {
      try {
        writeFileSync(1, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    },
  });
}

process.exitCode = await main(argv, {
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout instanceof Socket ? process.stdout : fileStdout(),
  stderr: process.stderr,
  env: process.env,
  interrupted,
  uptimeMs: () => performance.now(),
  ownsProcess: true,
  earlyJudge,
});
