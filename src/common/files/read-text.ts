import { createReadStream } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { codeOf, InputError, messageOf } from '../errors.js';

const MEGABYTE = 1024 * 1024;
export const DEFAULT_MAX_FILE_BYTES = 64 * MEGABYTE;

const FILE_PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EISDIR: 'it is a folder, not a file',
  EACCES: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
};

export interface ReadOptions {
  readonly maxBytes?: number;
  /** Read when the path is `-`. */
  readonly stdin?: AsyncIterable<Uint8Array | string>;
}

/** Why a file could not be read or written, in plain words. */
export function fileProblem(error: unknown): string {
  return FILE_PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error);
}

/** The name by which messages call a path. */
export function sourceName(path: string): string {
  return path === '-' ? 'standard input' : path;
}

/** For refusing a mistyped path before anything is made for it. */
export async function assertReadable(path: string): Promise<void> {
  await access(path).catch((error: unknown) => {
    throw new InputError(`cannot read ${path}: ${fileProblem(error)}`, { cause: error });
  });
}

/** Reads a user's file as people save them: UTF-8, UTF-16 or Windows-1252, any BOM, any line ending. */
export async function readText(path: string, options: ReadOptions = {}): Promise<string> {
  const maxBytes = options.maxBytes ?? DEFAULT_MAX_FILE_BYTES;
  const tooLarge = () => new InputError(`${sourceName(path)} is over the limit of ${maxBytes / MEGABYTE} MB`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    if (path !== '-' && (await stat(path)).size > maxBytes) throw tooLarge();
    for await (const chunk of path === '-' ? (options.stdin ?? process.stdin) : createReadStream(path)) {
      const bytes: Uint8Array = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      size += bytes.length;
      if (size > maxBytes) throw tooLarge();
      chunks.push(bytes);
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`cannot read ${sourceName(path)}: ${fileProblem(error)}`, { cause: error });
  }
  return decodeText(Buffer.concat(chunks));
}

export function decodeText(bytes: Uint8Array): string {
  return decode(bytes).replace(/\r\n?/g, '\n');
}

function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) {
    return new TextDecoder('utf-16le').decode(bytes);
  }
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) {
    return new TextDecoder('utf-16be').decode(bytes);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const lenient = new TextDecoder('utf-8').decode(bytes);
    // UTF-8 with one damaged spot still holds other well-formed sequences; Windows-1252 holds none.
    if (/[^\p{ASCII}\uFFFD]/u.test(lenient)) return lenient;
    // Streamed, because Node 20's one-shot path decodes Windows-1252 as Latin-1.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
}
