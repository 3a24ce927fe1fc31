import { existsSync } from 'node:fs';
import type { z } from 'zod';
import { type LabelledTool, labelledToolSchema } from '../../labeled-sets/labelled-tool.js';
import { toolDigest } from '../../scoring/digest.js';
import { editFile } from '../common/files/edit-file.js';
import { checkFile } from '../common/files/file-mistakes.js';
import { parseJsonDocuments } from '../common/files/parse-file.js';
import { readText } from '../common/files/read-text.js';

/** Reads a file of JSON lines. A broken line is an error: skipping it would change the figures unseen. */
export async function readRows<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
): Promise<z.output<Schema>[]> {
  const text = await readText(path);
  if (text.trim() === '') return [];
  return parseJsonDocuments(text, path).map((row) => checkFile(schema, row));
}

/** Adds rows to a labelled set's file. A later review of the same definition replaces the earlier one. */
export async function addToSet(path: string, rows: readonly LabelledTool[]): Promise<void> {
  await editFile(path, async (save) => {
    const earlier = existsSync(path) ? await readRows(path, labelledToolSchema) : [];
    const byTool = new Map(
      [...earlier, ...rows].map((row) => [`${toolDigest(row.tool)} ${row.server}`, row]),
    );
    await save([...byTool.values()].map((row) => `${JSON.stringify(row)}\n`).join(''));
  });
}
