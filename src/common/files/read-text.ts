import { createReadStream } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { codeOf, InputError, messageOf } from '../errors.js';
import { MEBIBYTE } from '../units.js';

export const DEFAULT_MAX_FILE_BYTES = 64 * MEBIBYTE;

const ENCODINGS = ['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp1252'];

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
  await access(path).catch((error: unknown) => Promise.reject(unreadable(path, error)));
}

/** Reads a user's file as people save them: UTF-8, UTF-16 or Windows-1252, any BOM, any line ending. */
export async function readText(path: string, options: ReadOptions = {}): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of readBytes(path, options)) chunks.push(chunk);
  return decodeText(Buffer.concat(chunks));
}

export async function* readBytes(path: string, options: ReadOptions): AsyncGenerator<Buffer> {
  const { maxBytes = DEFAULT_MAX_FILE_BYTES, stdin } = options;
  const tooLarge = () => new InputError(`${sourceName(path)} is over the limit of ${maxBytes / MEBIBYTE} MB`);
  let size = 0;
  try {
    if (path !== '-' && (await stat(path)).size > maxBytes) throw tooLarge();
    for await (const chunk of path === '-' ? (stdin ?? process.stdin) : createReadStream(path)) {
      const bytes = Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
      size += bytes.length;
      if (size > maxBytes) throw tooLarge();
      yield bytes;
    }
  } catch (error) {
    throw error instanceof InputError ? error : unreadable(path, error);
  }
}

export function decodeText(bytes: Buffer): string {
  const decoder = decoderFor(bytes);
  return (decoder.write(bytes) + (decoder.end() ?? '')).replace(/\r\n?/g, '\n');
}

/** A decoder for the encoding that jschardet finds in these bytes. It drops a byte-order mark. */
export function decoderFor(bytes: Buffer) {
  // Loaded here, so that a command that reads no file does not pay for them.
  const require = createRequire(import.meta.url);
  const { chardet }: typeof import('jschardet') = require('jschardet');
  const iconv: typeof import('iconv-lite') = require('iconv-lite');
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: ENCODINGS,
    noMatchEncoding: 'utf-8',
    maxBytes: Number.MAX_SAFE_INTEGER,
  });
  // iconv-lite sees to a mark and the byte order itself. `null` means bytes that look like no text.
  return iconv.getDecoder(encoding?.replace(/-(sig|le|be)$/i, '') ?? 'utf-8');
}

function unreadable(path: string, cause: unknown): InputError {
  return new InputError(`cannot read ${sourceName(path)}: ${fileProblem(cause)}`, { cause });
}
