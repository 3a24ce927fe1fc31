import { z } from 'zod';
import { CAPABILITIES, EFFECTS } from '../classifier/types.js';
import { InputError } from '../src/common/errors.js';
import { parseJsonRows, parseWith } from '../src/common/files/parse-json.js';
import { readText } from '../src/common/files/read-text.js';

/** One line of a labelled set. README.md describes the fields. */
export const labelledToolSchema = z.object({
  server: z.string().min(1),
  tool: z.record(z.string(), z.unknown()),
  effect: z.enum(EFFECTS),
  capabilities: z.array(z.enum(CAPABILITIES)),
  unsure: z.array(z.enum(['effect', ...CAPABILITIES])).default([]),
  note: z.string().optional(),
});

export type LabelledTool = z.infer<typeof labelledToolSchema>;

/** Reads a file of JSON lines. A broken line is an error: skipping it would change the figures unseen. */
export async function readRows<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
): Promise<z.output<Schema>[]> {
  const text = await readText(path);
  if (text.trim() === '') return [];
  return parseJsonRows(text).map((row) => {
    const where = `${path}, line ${row.line}`;
    if ('problem' in row) throw new InputError(`${where}: ${row.problem}`);
    return parseWith(schema, row.value, where);
  });
}
