import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError } from './errors.js';
import { fileProblem } from './read-text.js';

/** Replaces a file in one step, so that a crash or a full disk leaves the old one whole. */
export async function replaceFile(
  path: string,
  content: string | AsyncIterable<string>,
  mode?: number,
): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, content, { mode, flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    if (error instanceof InputError) throw error;
    throw new InputError(`cannot write ${path}: ${fileProblem(error)}`, { cause: error });
  }
}
