import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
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
