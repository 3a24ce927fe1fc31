import { createHash } from 'node:crypto';
import { readSync, statSync } from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32, inflateRawSync } from 'node:zlib';
import yauzl from 'yauzl';
import { InputError, messageOf } from '../../common/errors.js';
import { checkFile } from '../../common/files/file-mistakes.js';
import { parseJsonEntries } from '../../common/files/parse-file.js';
import { DEFAULT_MAX_FILE_BYTES, fileProblem, readText } from '../../common/files/read-text.js';
import { type OsvRecord, osvRecordSchema } from './osv-record.js';

/** A record, or why one record or one file of a folder or zip could not be read. */
export type RecordOrProblem = OsvRecord | { readonly problem: string };

const JSON_NAME = /\.(jsonl?|ndjson)$/i;
const ZIP_NAME = /\.zip$/i;
const HIDDEN = /(^|\/)\.[^./]/;
const STORED = 0;

/** The files of a source, and a digest that changes when any of them does. */
export async function listSource(path: string) {
  try {
    const isFolder = statSync(path).isDirectory();
    const files = isFolder ? await filesUnder(path) : [path];
    const hash = createHash('sha256');
    for (const file of files) {
      const { size, mtimeMs, ctimeMs } = statSync(file);
      hash.update(`${file} ${size} ${mtimeMs} ${ctimeMs}\n`);
    }
    const records = () => (isFolder || ZIP_NAME.test(path) ? readMany(files) : readOne(path));
    return { version: hash.digest('hex'), records };
  } catch (error) {
    throw new InputError(`cannot read ${path}: ${fileProblem(error)}`, { cause: error });
  }
}

async function filesUnder(folder: string): Promise<string[]> {
  return (await readdir(folder, { recursive: true }))
    .filter((name) => (JSON_NAME.test(name) || ZIP_NAME.test(name)) && !HIDDEN.test(name))
    .sort()
    .map((name) => join(folder, name));
}

/** In a single file, which someone wrote or chose, one mistake refuses the file. */
async function* readOne(path: string): AsyncGenerator<RecordOrProblem> {
  for (const entry of parseJsonEntries(await readText(path), path, 'vulns')) {
    yield checkFile(osvRecordSchema, entry);
  }
}

async function* readMany(files: readonly string[]): AsyncGenerator<RecordOrProblem> {
  for (const file of files) {
    if (ZIP_NAME.test(file)) yield* readZip(file);
    else yield* await recordsIn(file, () => readText(file));
  }
}

async function recordsIn(name: string, read: () => Promise<string>): Promise<RecordOrProblem[]> {
  const problemOf = (error: unknown) => ({
    problem: error instanceof InputError ? error.message : `${name}: ${messageOf(error)}`,
  });
  try {
    return parseJsonEntries(await read(), name, 'vulns').map((entry) => {
      try {
        return checkFile(osvRecordSchema, entry);
      } catch (error) {
        return problemOf(error);
      }
    });
  } catch (error) {
    return [problemOf(error)];
  }
}

/** Holds one entry in memory at a time. */
export async function* readZip(path: string, name = path): AsyncGenerator<RecordOrProblem> {
  const file = await open(path).catch((error: unknown) => {
    throw new InputError(`cannot read ${name}: ${fileProblem(error)}`, { cause: error });
  });
  try {
    const reader = new DirectReader(file.fd);
    const zip = await yauzl.fromRandomAccessReaderPromise(reader, (await file.stat()).size);
    for await (const entry of zip.eachEntry()) {
      if (!JSON_NAME.test(entry.fileName) || HIDDEN.test(entry.fileName)) continue;
      yield* await recordsIn(entry.fileName, async () => {
        const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
        return reader.textOf(entry, fileDataStart);
      });
    }
  } catch (error) {
    throw new InputError(`cannot read ${name} as a zip: ${messageOf(error)}`, { cause: error });
  } finally {
    await file.close();
  }
}

/** OSV's zips hold 200,000 small entries, for which a stream and a thread hand-over each would be most of the time. */
class DirectReader extends yauzl.RandomAccessReader {
  readonly #fd: number;
  readonly #decoder = new TextDecoder();

  constructor(fd: number) {
    super();
    this.#fd = fd;
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    at: number,
    done: (error: Error | null) => void,
  ) {
    try {
      const isWhole = readSync(this.#fd, buffer, offset, length, at) === length;
      setImmediate(done, isWhole ? null : new Error('it is cut short'));
    } catch (error) {
      setImmediate(done, new Error(fileProblem(error)));
    }
  }

  textOf(entry: yauzl.Entry, start: number): string {
    if (Math.max(entry.compressedSize, entry.uncompressedSize) > DEFAULT_MAX_FILE_BYTES) {
      throw new Error('it is too large to be a record');
    }
    const packed = Buffer.allocUnsafe(entry.compressedSize);
    readSync(this.#fd, packed, 0, packed.length, start);
    const bytes =
      entry.compressionMethod === STORED
        ? packed
        : inflateRawSync(packed, { maxOutputLength: DEFAULT_MAX_FILE_BYTES });
    if (crc32(bytes) !== entry.crc32) throw new Error('its checksum is wrong');
    return this.#decoder.decode(bytes);
  }
}
