import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { nameOf } from '../json/values.js';
import { InputError } from '../src/common/errors.js';
import { type LabelledTool, labelledToolSchema, readRows } from './labelled-tool.js';
import { isHeldOut } from './split.js';

export const OWN_TOOLS_FOLDER = fileURLToPath(new URL('tools', import.meta.url));
const CORRECTIONS_FILE = fileURLToPath(new URL('corpus-corrections.jsonl', import.meta.url));

const correctionSchema = labelledToolSchema
  .pick({ server: true, effect: true, capabilities: true })
  .extend({ name: z.string(), reason: z.string().min(1) });

export type Correction = z.infer<typeof correctionSchema>;

/** Our own labelled tools: every `.jsonl` file of the folder. */
export async function readOwnSet(folder = OWN_TOOLS_FOLDER): Promise<LabelledTool[]> {
  const files = (await readdir(folder)).filter((name) => name.endsWith('.jsonl')).sort();
  return (await Promise.all(files.map((name) => readRows(join(folder, name), labelledToolSchema)))).flat();
}

/** The real tools of a corpus folder, split by publisher, with our corrections to their labels. */
export async function readCorpusSets(
  corpus: string,
): Promise<Record<'development' | 'heldOut', LabelledTool[]>> {
  const rows = await readRows(join(corpus, 'labelled.jsonl'), labelledToolSchema);
  const development = rows.filter(({ server }) => !isHeldOut(server));
  return {
    development: applyCorrections(development, await readRows(CORRECTIONS_FILE, correctionSchema)),
    heldOut: rows.filter(({ server }) => isHeldOut(server)),
  };
}

export function applyCorrections(
  rows: readonly LabelledTool[],
  corrections: readonly Correction[],
): LabelledTool[] {
  const spent = corrections.find(({ server }) => isHeldOut(server));
  if (spent) throw new InputError(`${spent.server} is held out, so its labels may not be corrected`);
  return rows.map((row) => {
    const correction = corrections.find(
      ({ server, name }) => server === row.server && name === nameOf(row.tool),
    );
    return correction ? { ...row, effect: correction.effect, capabilities: correction.capabilities } : row;
  });
}
