import type { FileHandle } from 'node:fs/promises';
import { Parser } from 'tar/parse';
import type { ReadEntry } from 'tar/read-entry';
import { messageOf } from '../../common/errors.js';
import { PackageError } from '../types.js';
import type { Allowance } from './allowance.js';
import { chunksOf } from './download.js';
import { refused, theirFault } from './failures.js';

/** A plain file of an archive. Links and devices are never handed on. */
export interface ArchivedFile {
  /** Relative, with `/` between its parts, and none of them `..`. */
  readonly path: string;
  readonly executable: boolean;
}

export interface FileSink {
  write(chunk: Buffer): void;
  end(): void;
}

/** Says where each file goes, or `undefined` to skip it. */
export type FileReceiver = (file: ArchivedFile) => FileSink | undefined;

export interface ArchiveReading {
  /** Names the archive in messages. */
  readonly label: string;
  readonly allowance: Allowance;
  readonly receive: FileReceiver;
}

const TAR_FILE_TYPES = ['File', 'OldFile', 'ContiguousFile'];
const ANY_EXECUTE = 0o111;
const TYPE_BITS = 0o170000;
const PLAIN_FILE = 0o100000;

/** Reads a tar archive, gzipped or not, without its top folder. */
export async function readTar(
  file: FileHandle,
  { label, allowance, receive }: ArchiveReading,
): Promise<void> {
  let sink: FileSink | undefined;
  let failure: unknown;
  // What is thrown in the parser's callbacks would be lost, or taken for a fault of the archive.
  const guarded = (work: () => void) => {
    try {
      if (!failure) work();
    } catch (error) {
      failure = error;
    }
  };
  const endFile = () => {
    sink?.end();
    sink = undefined;
  };
  const onReadEntry = (entry: ReadEntry) => {
    guarded(() => {
      allowance.addFile(entry.size);
      const path = TAR_FILE_TYPES.includes(entry.type) && innerPath(entry.path, 1);
      sink = path ? receive({ path, executable: ((entry.mode ?? 0) & ANY_EXECUTE) !== 0 }) : undefined;
    });
    entry.on('end', () => guarded(endFile)).on('data', (chunk) => guarded(() => sink?.write(chunk)));
  };
  const parser = new Parser({ onReadEntry });
  parser.on('error', (error) => (failure ??= damaged(label, error)));
  parser.on('warn', (code, message) => {
    if (code === 'TAR_BAD_ARCHIVE') failure ??= damaged(label, message);
  });
  try {
    for await (const chunk of chunksOf(file)) {
      allowance.check();
      parser.write(chunk);
      if (failure) throw failure;
    }
    parser.end();
    if (failure) throw failure;
  } finally {
    endFile();
  }
}

/** Reads a zip archive. The library fails a file that is longer than its header says. */
export async function readZip(
  file: FileHandle,
  { label, allowance, receive }: ArchiveReading,
): Promise<void> {
  const { default: yauzl } = await import('yauzl');
  try {
    const zip = await yauzl.fromFdPromise(file.fd);
    for await (const entry of zip.eachEntry()) {
      allowance.addFile(entry.uncompressedSize);
      const mode = entry.externalFileAttributes >>> 16;
      const isPlain = [0, PLAIN_FILE].includes(mode & TYPE_BITS) && !entry.fileName.endsWith('/');
      const path = isPlain && innerPath(entry.fileName, 0);
      const sink = path && receive({ path, executable: (mode & ANY_EXECUTE) !== 0 });
      if (!sink) continue;
      try {
        for await (const chunk of await zip.openReadStreamPromise(entry)) {
          allowance.check();
          sink.write(chunk);
        }
      } finally {
        sink.end();
      }
    }
  } catch (error) {
    allowance.check();
    throw error instanceof PackageError || 'syscall' in Object(error) ? error : damaged(label, error);
  }
}

/** A path without its first `dropped` parts; `undefined` when nothing is left, or it climbs out. */
export function innerPath(path: string, dropped: number): string | undefined {
  const parts = path
    .split(/[/\\]/)
    .slice(dropped)
    .filter((part) => part !== '' && part !== '.');
  return parts.length === 0 || parts.includes('..') || path.includes('\0') ? undefined : parts.join('/');
}

function damaged(label: string, error: unknown): PackageError {
  const message = `${label} could not be unpacked: ${messageOf(error)}`;
  // The tar library has a limit of its own, on how far an archive may expand.
  return message.includes('decompression ratio') ? refused(message) : theirFault(message);
}
