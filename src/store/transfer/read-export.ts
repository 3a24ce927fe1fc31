import { SCHEMA_VERSION } from '../../../migrations/index.js';
import { InputError } from '../../common/errors.js';
import { newerStoreError } from '../migrate.js';
import { headerSchema, lineSchema } from './format.js';

/** Above the largest tool list that a probe accepts, escaped twice over. */
const MAX_LINE_MEGABYTES = 128;
const MAX_HEADER_LENGTH = 4096;
const BATCH_LENGTH = 2 * 1024 * 1024;

/** Consecutive rows of one table. */
export interface RowBatch {
  readonly table: string;
  readonly firstLine: number;
  readonly rows: Record<string, unknown>[];
}

export interface ExportFile {
  readonly schema: number;
  /** Throws when a line is broken, or the file does not end as an export does. */
  readonly batches: AsyncIterable<RowBatch>;
}

interface Line {
  readonly number: number;
  readonly text: string;
}

export async function readExport(text: AsyncIterable<string>, source: string): Promise<ExportFile> {
  const lines = linesOf(text, source);
  const first = await lines.next();
  const header = headerSchema.safeParse(first.done ? undefined : jsonOf(first.value));
  if (!header.success) throw notAnExport(source);
  if (header.data.schema > SCHEMA_VERSION) throw newerStoreError(source);
  return { schema: header.data.schema, batches: batchesOf(lines, source) };
}

async function* batchesOf(lines: AsyncIterable<Line>, source: string): AsyncGenerator<RowBatch> {
  let batch: RowBatch | undefined;
  let [length, count] = [0, 0];
  let promised: number | undefined;
  for await (const line of lines) {
    const { data } = lineSchema.safeParse(jsonOf(line));
    if (!data || promised !== undefined) {
      throw new InputError(
        `${source}, line ${line.number}: not a row of this export; the file is damaged or cut short`,
      );
    }
    if ('end' in data) {
      promised = data.rows;
      continue;
    }
    if (batch?.table !== data.table || length > BATCH_LENGTH) {
      if (batch) yield batch;
      batch = { table: data.table, firstLine: line.number, rows: [] };
      length = 0;
    }
    batch.rows.push(data.row);
    length += line.text.length;
    count++;
  }
  if (promised === undefined) throw new InputError(`${source} is cut short: its last line is missing`);
  if (promised !== count)
    throw new InputError(`${source} has ${count} rows, but was written with ${promised}`);
  if (batch) yield batch;
}

async function* linesOf(text: AsyncIterable<string>, source: string): AsyncGenerator<Line> {
  let [pending, number, started] = ['', 1, false];
  for await (const chunk of text) {
    const pieces = chunk.split('\n');
    const rest = pieces.pop() ?? '';
    for (const piece of pieces) {
      const line = { number: number++, text: (pending + piece).trim() };
      pending = '';
      if (line.text === '') continue;
      started = true;
      yield line;
    }
    pending += rest;
    if (!started && pending.length > MAX_HEADER_LENGTH) throw notAnExport(source);
    if (pending.length > MAX_LINE_MEGABYTES * 1024 * 1024) {
      throw new InputError(`${source}, line ${number}: over the limit of ${MAX_LINE_MEGABYTES} MB`);
    }
  }
  if (pending.trim() !== '') yield { number, text: pending };
}

function jsonOf({ text }: Line): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function notAnExport(source: string): InputError {
  return new InputError(`${source} does not begin as a file from \`assay export\` does`);
}
