import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isObject } from '../../../json/values.js';
import { codeOf, InputError, messageOf } from '../../common/errors.js';
import { lineError } from '../../common/files/file-mistakes.js';
import type { JsonPath } from '../../common/files/line-finder.js';

const NEEDS_COMPILER = new Set(['ERR_UNKNOWN_FILE_EXTENSION', 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX']);

interface Tsx {
  tsImport(specifier: string, parent: string): Promise<unknown>;
}

export function isModulePath(path: string): boolean {
  return /\.[cm]?[jt]s$/i.test(path);
}

/** The default export of a contracts module. TypeScript that Node cannot run goes through the project's tsx. */
export async function importContracts(path: string): Promise<unknown> {
  const url = pathToFileURL(resolve(path)).href;
  const namespace: unknown = await import(/* @vite-ignore */ url)
    .catch((error: unknown) => {
      if (!NEEDS_COMPILER.has(codeOf(error) ?? '')) throw error;
      return findTsx(url, path).tsImport(url, url);
    })
    .catch((error: unknown) => {
      throw error instanceof InputError ? error : loadError(path, error);
    });
  const exported = isObject(namespace) ? namespace.default : undefined;
  if (exported === undefined) throw new InputError(`${path} needs export default defineContracts({ … })`);
  // Compiled to CommonJS, the default export is a property of the module's.
  return isObject(exported) && 'default' in exported ? exported.default : exported;
}

/** A module's data has no positions, but a key that is written once can only be on that line. */
export function moduleLineFinder(text: string): (path: JsonPath) => number | undefined {
  return (path) => {
    const key = path.at(-1);
    if (typeof key !== 'string' || !/^[\w-]+$/.test(key)) return undefined;
    const [only, second] = text.matchAll(new RegExp(`(?<![\\w-])${key}['"]?\\s*:`, 'g'));
    return only && !second ? text.slice(0, only.index).split('\n').length : undefined;
  };
}

function findTsx(url: string, path: string): Tsx {
  for (const from of [url, import.meta.url]) {
    try {
      return createRequire(from)('tsx/esm/api');
    } catch (error) {
      if (codeOf(error) !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  throw new InputError(
    `Node ${process.versions.node} cannot load ${path} by itself: run "npm install --save-dev tsx" in its project, or write it as .mjs`,
  );
}

function loadError(path: string, error: unknown): InputError {
  // Node gives the line of a module's syntax error only when it prints the error itself.
  const trace =
    error instanceof SyntaxError && /js$/i.test(path)
      ? spawnSync(process.execPath, ['--check', resolve(path)], { encoding: 'utf8' }).stderr + error.stack
      : String(error instanceof Error && error.stack);
  const line = /^(?:\?[^:\s]*)?:(\d+)/.exec(trace.split(basename(path))[1] ?? '')?.[1];
  return Object.assign(lineError(path, line ? Number(line) : undefined, messageOf(error)), { cause: error });
}
