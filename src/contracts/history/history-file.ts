import { existsSync } from 'node:fs';
import { z } from 'zod';
import { InputError } from '../../common/errors.js';
import { editFile } from '../../common/files/edit-file.js';
import { parseJson } from '../../common/files/parse-json.js';
import { readText } from '../../common/files/read-text.js';
import { jsonLine } from '../../common/text/json-line.js';

export const HISTORY_FILE_NAME = '.assay-history.json';
const FORMAT = 1;

const pastSchema = z.object({
  target: z.string(),
  /** Each tool's last healthy times, in milliseconds, oldest first. */
  times: z.array(z.object({ tool: z.string(), ms: z.array(z.number()) })),
  /** Each contracts file's last pass rates, oldest first. */
  passRates: z.array(z.object({ file: z.string(), rates: z.array(z.number()) })),
});
const historySchema = z.object({ format: z.literal(FORMAT), targets: z.array(pastSchema) });

/** What earlier runs found of one target. */
export type Past = z.output<typeof pastSchema>;

/** Replaces one target's past, and gives what it was. A file that we cannot read is left as it is. */
export async function updateHistory(
  path: string,
  target: string,
  update: (past: Past) => Past,
): Promise<Past> {
  return editFile(path, async (save) => {
    const targets = await readTargets(path);
    const past = targets.find((entry) => entry.target === target) ?? { target, times: [], passRates: [] };
    const next = [...targets.filter((entry) => entry !== past), update(past)];
    await save(jsonLine({ format: FORMAT, targets: next }));
    return past;
  });
}

async function readTargets(path: string): Promise<Past[]> {
  const text = existsSync(path) ? await readText(path) : '';
  if (text.trim() === '') return [];
  const parsed = historySchema.safeParse(parseJson(text, path));
  if (parsed.success) return parsed.data.targets;
  throw new InputError(`${path} is not a history that this release can read`);
}
