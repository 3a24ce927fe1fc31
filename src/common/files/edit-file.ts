import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, realpath, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, InputError } from '../errors.js';
import { replaceFile, unwritable } from './write-file.js';

// The lock is a folder beside the file. proper-lockfile works so too, but lets two waiters both take over an
// abandoned lock, and installs its own signal handlers.

const RETRY_MS = 25;
const HEARTBEAT_MS = 1_000;
/** A lock that has not been touched for this long was left by a killed process. */
export const ABANDONED_MS = 10_000;

/**
 * Use this for every read, change and write of a user's file. `edit` reads the file and calls `save`, while any
 * other edit of it waits, in this process or another.
 */
export async function editFile<Result>(
  path: string,
  edit: (save: (text: string, mode?: number) => Promise<void>) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const lock = `${await realpath(path).catch(() => path)}.lock`;
  const ownerMark = join(lock, randomUUID());
  try {
    await mkdir(dirname(lock), { recursive: true });
    while (!(await tryMake(lock))) {
      await clearIfAbandoned(lock);
      await sleep(RETRY_MS, undefined, { signal });
    }
    await mkdir(ownerMark);
  } catch (error) {
    if (signal?.aborted || error instanceof InputError) throw error;
    throw unwritable(path, error);
  }
  const touch = () => utimes(lock, new Date(), new Date()).catch(() => undefined);
  const heartbeat = setInterval(touch, HEARTBEAT_MS);
  try {
    return await edit(async (text, mode) => {
      await touch();
      // A process that was suspended, or too busy for its heartbeat, may have lost the lock.
      if (!existsSync(ownerMark))
        throw new InputError(`${path} was not written, because another command took it over; try again`);
      await replaceFile(path, text, mode);
    });
  } finally {
    clearInterval(heartbeat);
    if (existsSync(ownerMark)) await remove(lock);
  }
}

async function tryMake(folder: string): Promise<boolean> {
  try {
    await mkdir(folder);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Only one waiter at a time checks again and clears, or a slow one would clear the next holder's lock. */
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
  if (status?.isFile())
    throw new InputError(`the file ${folder} has the name that is needed for a lock; move it`);
  return status !== undefined && Math.abs(Date.now() - status.mtimeMs) > ABANDONED_MS;
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}
