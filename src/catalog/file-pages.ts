import { InputError } from '../common/errors.js';
import { lineError } from '../common/files/file-mistakes.js';
import { parseJsonRows } from '../common/files/parse-json.js';
import { textChunks } from '../common/files/text-chunks.js';
import { MEBIBYTE } from '../common/units.js';
import type { SourcePage, SourceRow } from './catalog.js';
import { PAGE_SIZE } from './latest-entries.js';
import { readRow } from './read-row.js';
import { RowSplitter, type RowText } from './row-splitter.js';

/** No real row is this long, so the search for its end stops here. */
export const MAX_PENDING_CHARACTERS = 16 * MEBIBYTE;
/** A file that opens with this many bad rows is some other kind of file. */
export const MAX_OPENING_PROBLEMS = 1000;

/** The rows of a registry file. A file without one readable row gets one error, not one for each line. */
export async function* filePages(path: string, signal?: AbortSignal): AsyncGenerator<SourcePage> {
  let rows: SourceRow[] = [];
  let firstProblem: string | undefined;
  let readable = false;
  for await (const row of fileRows(path)) {
    signal?.throwIfAborted();
    rows.push(row);
    if (!readable) {
      const read = 'value' in row ? readRow(row.value) : row;
      if ('problem' in read) firstProblem ??= `${row.where}: ${read.problem}`;
      else readable = true;
    }
    if (!readable && rows.length >= MAX_OPENING_PROBLEMS) break;
    if (!readable || rows.length < PAGE_SIZE) continue;
    yield { rows, changesOnly: false };
    rows = [];
  }
  if (readable) yield { rows, changesOnly: false };
  else
    throw new InputError(
      firstProblem ? `no server could be read: ${firstProblem}` : `${path} lists no servers`,
    );
}

async function* fileRows(path: string): AsyncGenerator<SourceRow> {
  const splitter = new RowSplitter();
  for await (const chunk of textChunks(path)) {
    for (const row of splitter.split(chunk)) yield parseRow(row, path);
    if (splitter.pending > MAX_PENDING_CHARACTERS) {
      throw lineError(path, splitter.line, 'a row runs on for more than 16 MB');
    }
  }
  for (const row of splitter.split()) yield parseRow(row, path);
  if (splitter.isInsideList) yield { where: path, problem: 'the file is cut off: its list is never closed' };
}

function parseRow({ line, text }: RowText, path: string): SourceRow {
  const where = `${path}, line ${line}`;
  const [row, ...others] = parseJsonRows(text);
  if (!row || others.length > 0) return { where, problem: 'not valid JSON' };
  if ('value' in row) return { where, value: row.value };
  return { where: `${path}, line ${line + row.line - 1}`, problem: row.problem };
}
