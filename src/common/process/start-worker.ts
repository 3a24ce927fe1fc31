import { type ChildProcess, fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/**
 * Starts the module `name` (no extension) that stands beside `importerUrl` in a thread of its own.
 * Run from a checkout the module is TypeScript, and Node 20 passes no loader on to a thread.
 */
export function startWorker(name: string, importerUrl: string, options: WorkerOptions = {}): Worker {
  // The parent's flags may be ones that a thread refuses, such as `--input-type`.
  const settings = { execArgv: [], ...options };
  if (!importerUrl.endsWith('.ts')) return new Worker(new URL(`./${name}.js`, importerUrl), settings);
  // Only the ES module build of tsx's API can register itself.
  const api = createRequire(importerUrl)
    .resolve('tsx/esm/api')
    .replace(/\.cjs$/, '.mjs');
  const loader = JSON.stringify(pathToFileURL(api).href);
  const module = JSON.stringify(new URL(`./${name}.ts`, importerUrl).href);
  const script = `import(${loader}).then((tsx) => tsx.register()).then(() => import(${module}))`;
  return new Worker(script, { ...settings, eval: true });
}

/** The same in a child process. It gets this one's heap limit, and its own process group, so Ctrl-C spares it. */
export function startWorkerProcess(name: string, importerUrl: string): ChildProcess {
  const execArgv = process.execArgv.filter((flag) => /^--max[-_]old[-_]space/.test(flag));
  const isSource = importerUrl.endsWith('.ts');
  if (isSource) execArgv.push('--import', pathToFileURL(createRequire(importerUrl).resolve('tsx')).href);
  return fork(fileURLToPath(new URL(`./${name}.${isSource ? 'ts' : 'js'}`, importerUrl)), {
    execArgv,
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    detached: process.platform !== 'win32',
  });
}
