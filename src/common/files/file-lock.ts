import { mkdir, rm, stat, utimes } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, InputError } from '../errors.js';
import { fileProblem } from './read-text.js';

const RETRY_MS = 25;
const HEARTBEAT_MS = 1_000;
/** A holder that has been silent for this long was killed. */
const ABANDONED_MS = 10_000;

/** Runs `work` while no other process, or other part of this one, holds the lock of `path`. */
export async function withFileLock<Result>(
  path: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const lock = `${path}.lock`;
  while (!(await tryMake(lock))) {
    await clearIfAbandoned(lock);
    await sleep(RETRY_MS, undefined, { signal });
  }
  const touch = () => utimes(lock, new Date(), new Date()).catch(() => undefined);
  const heartbeat = setInterval(touch, HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await remove(lock);
  }
}

async function tryMake(folder: string): Promise<boolean> {
  try {
    await mkdir(folder);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw new InputError(`cannot write ${folder}: ${fileProblem(error)}`, { cause: error });
  }
}

/** One waiter at a time looks again and clears, or a slow one would clear the lock of the next holder. */
async function clearIfAbandoned(lock: string): Promise<void> {
  if (!(await isAbandoned(lock))) return;
  const clearing = `${lock}.clearing`;
  if (await tryMake(clearing)) {
    if (await isAbandoned(lock)) await remove(lock);
    await remove(clearing);
  } else if (await isAbandoned(clearing)) {
    await remove(clearing);
  }
}

async function isAbandoned(folder: string): Promise<boolean> {
  const status = await stat(folder).catch(() => undefined);
  return status !== undefined && Math.abs(Date.now() - status.mtimeMs) > ABANDONED_MS;
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}
