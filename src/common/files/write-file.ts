import { randomUUID } from 'node:crypto';
import { chmod, mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError } from '../errors.js';
import { fileProblem } from './read-text.js';

type Content = string | AsyncIterable<string>;

const PERMISSION_BITS = 0o777;

/**
 * Replaces a file in one step, so that a crash or a full disk leaves the old one whole. A link is followed,
 * and the file keeps its permissions unless `mode` is given.
 */
export async function replaceFile(path: string, content: Content, mode?: number): Promise<void> {
  try {
    const old = await stat(path).catch(() => undefined);
    // A pipe or a device such as /dev/stdout is there to be written to, not replaced.
    if (old && !old.isFile()) await writeFile(path, content);
    else if (old) await writeThenRename(await realpath(path), content, mode ?? old.mode & PERMISSION_BITS);
    else await writeThenRename(path, content, mode);
  } catch (error) {
    // An error without a system call came from producing the content, not from writing it.
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw unwritable(path, error);
  }
}

export function unwritable(path: string, cause: unknown): InputError {
  return new InputError(`cannot write ${path}: ${fileProblem(cause)}`, { cause });
}

async function writeThenRename(path: string, content: Content, mode: number | undefined): Promise<void> {
  const draft = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, content, { mode, flag: 'wx', flush: true });
    // The umask has masked the mode that the draft was made with.
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw error;
  }
}
