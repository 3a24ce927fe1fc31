import { spawn } from 'node:child_process';
import { PassThrough, Readable, Writable } from 'node:stream';
import { main } from '../../src/cli/main.js';
import { compiledPath } from './compiled-product.js';
import { LESS_OPTIMISING } from './v8-flags.js';

/** Node's arguments for running a source file of the product. Optimising PGlite would outlast the test. */
export const nodeArgsFor = (path) => [
  ...LESS_OPTIMISING,
  '--liftoff-only',
  '--wasm-lazy-compilation',
  compiledPath(path),
];

function collector(isTTY) {
  const stream = new Writable({
    write(chunk, _encoding, done) {
      stream.text += chunk;
      done();
    },
  });
  return Object.assign(stream, { text: '', isTTY, columns: isTTY ? 100 : undefined });
}

function resultOf(code, stdout, stderr) {
  return {
    code,
    stdout,
    stderr,
    json: () => JSON.parse(stdout),
    jsonLines: () =>
      stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

/** Starts a command in this process. `stop()` is Ctrl-C. Use it for commands that keep running. */
export function startCli(args, { stdin = new PassThrough(), env = {}, tty = false } = {}) {
  const interruption = new AbortController();
  const [stdout, stderr] = [collector(tty), collector(tty)];
  const input = typeof stdin === 'string' || Buffer.isBuffer(stdin) ? Readable.from([stdin]) : stdin;
  const io = { stdin: input, stdout, stderr, env, interrupted: () => interruption.signal };
  const done = main(args, io).then((code) => resultOf(code, stdout.text, stderr.text));
  const stop = () => {
    interruption.abort();
    return done;
  };
  return { done, stop, stdin: input, stdout: () => stdout.text, stderr: () => stderr.text };
}

/** Runs a command to its end in this process, which is far quicker than spawning it. */
export function runCli(args, options = {}) {
  return startCli(args, { stdin: '', ...options }).done;
}

/** Runs a command as a real process, for tests of signals and locks. */
export function spawnCli(args, { env = {}, cwd = undefined } = {}) {
  const child = spawn(process.execPath, [...nodeArgsFor('src/cli/bin.ts'), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const [stdout, stderr] = [collector(false), collector(false)];
  child.stdout.pipe(stdout);
  child.stderr.pipe(stderr);
  const done = new Promise((resolve) => {
    child.on('close', (code) => resolve(resultOf(code, stdout.text, stderr.text)));
  });
  return { child, done, stdout: () => stdout.text, stderr: () => stderr.text };
}
