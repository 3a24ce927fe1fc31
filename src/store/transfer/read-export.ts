import { tryParseJson } from '../../../json/values.js';
import { SCHEMA_VERSION } from '../../../migrations/index.js';
import { InputError } from '../../common/errors.js';
import { lineError } from '../../common/files/file-mistakes.js';
import { type TextLine, textLines } from '../../common/files/text-chunks.js';
import { MEBIBYTE } from '../../common/units.js';
import { newerStoreError } from '../migrate.js';
import { headerSchema, lineSchema } from './format.js';

/** Above the largest tool list that a probe accepts, escaped twice over. */
const MAX_LINE_MEGABYTES = 128;
const MAX_HEADER_LENGTH = 4096;
const BATCH_LENGTH = 2 * MEBIBYTE;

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

export async function readExport(text: AsyncIterable<string>, source: string): Promise<ExportFile> {
  let hasHeader = false;
  const lines = textLines(text, ({ number, text: { length } }) => {
    if (!hasHeader && length > MAX_HEADER_LENGTH) throw notAnExport(source);
    if (length > MAX_LINE_MEGABYTES * MEBIBYTE)
      throw lineError(source, number, `over the limit of ${MAX_LINE_MEGABYTES} MB`);
  });
  const first = await lines.next();
  hasHeader = true;
  const header = headerSchema.safeParse(first.done ? undefined : tryParseJson(first.value.text));
  if (!header.success) throw notAnExport(source);
  if (header.data.schema > SCHEMA_VERSION) throw newerStoreError(source);
  return { schema: header.data.schema, batches: batchesOf(lines, source) };
}

async function* batchesOf(lines: AsyncIterable<TextLine>, source: string): AsyncGenerator<RowBatch> {
  let batch: RowBatch | undefined;
  let [length, count] = [0, 0];
  let declaredRows: number | undefined;
  for await (const line of lines) {
    const { data } = lineSchema.safeParse(tryParseJson(line.text));
    if (!data || declaredRows !== undefined) {
      throw lineError(source, line.number, 'not a row of this export; the file is damaged or cut short');
    }
    if ('end' in data) {
      declaredRows = data.rows;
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
  if (declaredRows === undefined) throw new InputError(`${source} is cut short: its last line is missing`);
  if (declaredRows !== count)
    throw new InputError(`${source} has ${count} rows, but was written with ${declaredRows}`);
  if (batch) yield batch;
}

function notAnExport(source: string): InputError {
  return new InputError(
    `${source} was not written by \`assay export\`: its first line is not an export's header`,
  );
}
