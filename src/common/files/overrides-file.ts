import { z } from 'zod';
import { isObject } from '../../../json/values.js';
import { type LabelOverride, labelOverrideSchema } from '../../../scoring/report.js';
import { InputError } from '../errors.js';
import { parseJsonRows, parseWith } from './parse-json.js';
import { readText, sourceName } from './read-text.js';

const overrideSchema = labelOverrideSchema.extend({
  server: z.string().trim().min(1),
  toolDigest: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[0-9a-f]{64}$/, "expected the tool's digest, 64 hex digits"),
  reason: z.string().trim().min(1, 'a reason is required, since it is published'),
});

/** Reads an operator's label corrections: an array, `{overrides}` or JSON lines. One bad entry refuses the file. */
export async function readOverrides(path: string): Promise<LabelOverride[]> {
  const source = sourceName(path);
  const entries = parseJsonRows(await readText(path)).flatMap((row) => {
    if ('problem' in row) throw new InputError(`${source}, line ${row.line}: ${row.problem}`);
    return isObject(row.value) && 'overrides' in row.value ? row.value.overrides : row.value;
  });

  const byLabel = new Map<string, LabelOverride>();
  for (const [index, entry] of entries.entries()) {
    const where = `${source}, override ${index + 1}`;
    const override = parseWith(overrideSchema, entry, where);
    const key = [override.server, override.toolDigest, override.label].join(' ');
    if (byLabel.get(key)?.value === !override.value) {
      throw new InputError(`${where}: an earlier override says the opposite of the label ${override.label}`);
    }
    byLabel.set(key, override);
  }
  return [...byLabel.values()];
}
