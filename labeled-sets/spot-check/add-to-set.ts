import { existsSync } from 'node:fs';
import { toolDigest } from '../../scoring/digest.js';
import { replaceFile } from '../../src/common/files/write-file.js';
import { type LabelledTool, labelledToolSchema, readRows } from '../labelled-tool.js';

/** Adds rows to a labelled set's file. A later review of the same definition replaces the earlier one. */
export async function addToSet(path: string, rows: readonly LabelledTool[]): Promise<void> {
  const earlier = existsSync(path) ? await readRows(path, labelledToolSchema) : [];
  const byTool = new Map([...earlier, ...rows].map((row) => [`${toolDigest(row.tool)} ${row.server}`, row]));
  await replaceFile(path, [...byTool.values()].map((row) => `${JSON.stringify(row)}\n`).join(''));
}
