import { appendFile, mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { InputError } from '../../common/errors.js';
import { replaceFile } from '../../common/files/write-file.js';
import { MEBIBYTE } from '../../common/units.js';
import { normalizedPypiName } from '../pypi/names.js';
import { type AdvisoryEntry, entriesOf } from './osv-record.js';
import type { RecordOrProblem } from './read-records.js';

/*
 * An index is a folder. Each line of its numbered files is a package's key, a tab and an entry as JSON, and
 * the key decides which file. So a look-up reads one small file, and nothing stays in memory.
 */

/** Raise it when the lines or their meaning change, so that cached indexes are built again. */
const INDEX_FORMAT = 1;
const FILE_COUNT = 512;
const MAX_PENDING_CHARACTERS = 8 * MEBIBYTE;
const SUMMARY_FILE = 'index.json';

const summarySchema = z.object({
  format: z.literal(INDEX_FORMAT),
  /** Tells whether the source has changed: a digest of its files, or its ETag. */
  version: z.string(),
  /** When the source was last seen to be at that version, in milliseconds since 1970. */
  checkedAt: z.number(),
  /** In lower case. */
  ecosystems: z.array(z.string()),
  files: z.array(z.number()),
  problemCount: z.number(),
  firstProblem: z.string().optional(),
});

export type IndexSummary = z.infer<typeof summarySchema>;

/** `undefined` when the folder holds no index that this release can use. */
export async function readSummary(folder: string): Promise<IndexSummary | undefined> {
  try {
    return summarySchema.parse(JSON.parse(await readFile(join(folder, SUMMARY_FILE), 'utf8')));
  } catch {
    return undefined;
  }
}

export async function writeSummary(folder: string, summary: IndexSummary): Promise<IndexSummary> {
  await replaceFile(join(folder, SUMMARY_FILE), JSON.stringify(summary));
  return summary;
}

/** Replaces the index once the new one is whole. The caller holds the folder's lock. */
export async function buildIndex(
  folder: string,
  source: { name: string; version: string; records: AsyncIterable<RecordOrProblem> },
  signal?: AbortSignal,
): Promise<IndexSummary> {
  const draft = `${folder}.draft`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft);
  try {
    const written = await writeEntries(draft, source.records, signal);
    if (written.ecosystems.length === 0 && written.firstProblem) {
      throw new InputError(`${source.name} holds no readable OSV record (${written.firstProblem})`);
    }
    const summary = {
      format: INDEX_FORMAT,
      version: source.version,
      checkedAt: Date.now(),
      ...written,
    } as const;
    await writeSummary(draft, summary);
    await rm(folder, { recursive: true, force: true });
    await rename(draft, folder);
    return summary;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function writeEntries(folder: string, records: AsyncIterable<RecordOrProblem>, signal?: AbortSignal) {
  const ecosystems = new Set<string>();
  const files = new Set<number>();
  const pending = new Map<number, string>();
  let pendingCharacters = 0;
  let problemCount = 0;
  let firstProblem: string | undefined;
  const flush = async () => {
    for (const [file, lines] of pending) await appendFile(join(folder, String(file)), lines);
    pending.clear();
    pendingCharacters = 0;
  };

  for await (const record of records) {
    signal?.throwIfAborted();
    if ('problem' in record) {
      problemCount++;
      firstProblem ??= record.problem;
      continue;
    }
    for (const affected of record.affected ?? []) {
      if (affected.package) ecosystems.add(affected.package.ecosystem.toLowerCase());
    }
    for (const { ecosystem, name, entry } of entriesOf(record)) {
      const { prefix, file } = placeOf(ecosystem, name);
      const line = `${prefix}${JSON.stringify(entry)}\n`;
      files.add(file);
      pending.set(file, (pending.get(file) ?? '') + line);
      pendingCharacters += line.length;
    }
    if (pendingCharacters > MAX_PENDING_CHARACTERS) await flush();
  }
  await flush();
  return { ecosystems: [...ecosystems], files: [...files], problemCount, firstProblem };
}

export async function entriesFor(
  { folder, summary }: { folder: string; summary: IndexSummary },
  ecosystem: string,
  name: string,
): Promise<AdvisoryEntry[]> {
  const { prefix, file } = placeOf(ecosystem, name);
  if (!summary.files.includes(file)) return [];
  return (await readFile(join(folder, String(file)), 'utf8'))
    .split('\n')
    .filter((line) => line.startsWith(prefix))
    .map((line): AdvisoryEntry => JSON.parse(line.slice(prefix.length)));
}

/** npm's names are compared exactly: look-alikes that differ only in case have been malware. */
function placeOf(ecosystem: string, name: string) {
  const kind = ecosystem.toLowerCase();
  const prefix = `${JSON.stringify([kind, kind === 'pypi' ? normalizedPypiName(name) : name])}\t`;
  return { prefix, file: crc32(prefix) % FILE_COUNT };
}
