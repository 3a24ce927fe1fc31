// The cache holds a folder for each ecosystem. Each file or folder in one of those is an entry, which is kept
// or removed whole. A file may be removed while it is open; a folder is used under `editFile`.
import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { z } from 'zod';
import { codeOf } from '../common/errors.js';
import { editFile } from '../common/files/edit-file.js';

/** These do not grow with the packages checked, and a run needs them throughout. */
const KEPT_FOLDERS = ['advisories', 'sigstore'];
const DRAFT_SUFFIX = '.draft';
/** A draft that nobody has written to for this long was left by a process that was killed. */
const ABANDONED_MS = 3_600_000;

interface CacheEntry {
  readonly path: string;
  readonly bytes: number;
  readonly usedAt: number;
  readonly isFolder: boolean;
}

/** A path to write an entry at before it is renamed into place. Trimming leaves it alone. */
export async function draftOf(path: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  return `${path}.${randomUUID()}${DRAFT_SUFFIX}`;
}

/** Puts an entry last in line for removal. */
export async function markUsed(path: string): Promise<void> {
  await utimes(path, new Date(), new Date()).catch(unlessGone);
}

export async function writeCached(path: string, content: string): Promise<void> {
  const draft = await draftOf(path);
  await writeFile(draft, content);
  await rename(draft, path);
}

/** `undefined` when the entry is gone or damaged. */
export async function readCached<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
  try {
    const value = schema.parse(JSON.parse(await readFile(path, 'utf8')));
    await markUsed(path);
    return value;
  } catch {
    return undefined;
  }
}

/**
 * Removes the entries that were used longest ago, until the rest take at most `maxBytes`, and gives their size.
 * Installs may run meanwhile, in any process.
 */
export async function trimCache(cacheDir: string, maxBytes: number): Promise<number> {
  const entries = (await entriesOf(cacheDir)).sort((one, other) => one.usedAt - other.usedAt);
  let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const { path, bytes, usedAt, isFolder } of entries) {
    const isDraft = path.endsWith(DRAFT_SUFFIX);
    if (isDraft ? Date.now() - usedAt < ABANDONED_MS : total <= maxBytes) continue;
    await (isFolder ? editFile(path, () => removeFolder(path)) : rm(path, { force: true }));
    total -= bytes;
  }
  return total;
}

/** It is renamed first, so that nobody finds half of it after we are killed. */
async function removeFolder(path: string): Promise<void> {
  const doomed = await draftOf(join(dirname(path), 'removed'));
  await rename(path, doomed).catch(unlessGone);
  await rm(doomed, { recursive: true, force: true });
}

async function entriesOf(cacheDir: string): Promise<CacheEntry[]> {
  const folders = (await childrenOf(cacheDir)).filter((folder) => !KEPT_FOLDERS.includes(basename(folder)));
  const paths = (await Promise.all(folders.map(childrenOf))).flat();
  const entries = await Promise.all(paths.filter((path) => !/\.lock(\.clearing)?$/.test(path)).map(measure));
  return entries.filter((entry) => entry !== undefined);
}

async function measure(path: string): Promise<CacheEntry | undefined> {
  const status = await lstat(path).catch(unlessGone);
  if (!status) return undefined;
  const parts = status.isDirectory() ? await Promise.all((await childrenOf(path)).map(measure)) : [];
  const bytes = parts.reduce((sum, part) => sum + (part?.bytes ?? 0), status.size);
  return { path, bytes, usedAt: status.mtimeMs, isFolder: status.isDirectory() };
}

async function childrenOf(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(unlessGone);
  return (names ?? []).map((name) => join(folder, name));
}

function unlessGone(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ENOTDIR') throw error;
  return undefined;
}
