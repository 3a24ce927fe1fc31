import { chmodSync, closeSync, fchmodSync, mkdirSync, openSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Allowance } from './allowance.js';
import type { ArchivedFile, FileSink } from './archives.js';

export const EXECUTABLE = 0o755;
const READABLE = 0o644;

/**
 * Fills an empty folder with files that any user can read, whatever our umask. Its calls are synchronous: a
 * tree is thousands of small files, and the thread pool would take longer than the writing.
 */
export class FolderWriter {
  readonly #root: string;
  readonly #allowance: Allowance;
  readonly #folders = new Set(['.']);

  constructor(root: string, allowance: Allowance) {
    this.#root = root;
    this.#allowance = allowance;
    mkdirSync(root, { recursive: true });
    chmodSync(root, EXECUTABLE);
  }

  create({ path, executable }: ArchivedFile): FileSink {
    this.#makeFolder(dirname(path));
    const descriptor = openSync(join(this.#root, path), 'w');
    fchmodSync(descriptor, executable ? EXECUTABLE : READABLE);
    return { write: (chunk) => writeFileSync(descriptor, chunk), end: () => closeSync(descriptor) };
  }

  /** Both paths are inside the folder. Make links last, so that no file is written through one. */
  link(path: string, target: string): void {
    this.#makeFolder(dirname(path));
    symlinkSync(relative(dirname(path), target), join(this.#root, path));
  }

  #makeFolder(path: string): void {
    if (this.#folders.has(path)) return;
    this.#makeFolder(dirname(path));
    this.#allowance.addFile(0);
    mkdirSync(join(this.#root, path), { recursive: true });
    chmodSync(join(this.#root, path), EXECUTABLE);
    this.#folders.add(path);
  }
}
