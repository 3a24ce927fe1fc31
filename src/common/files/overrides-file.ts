import { z } from 'zod';
import { type LabelOverride, labelOverrideSchema } from '../../../scoring/report.js';
import { checkFile, refuseMistakes } from './file-mistakes.js';
import { parseJsonEntries } from './parse-file.js';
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
  const byLabel = new Map<string, LabelOverride>();
  for (const entry of parseJsonEntries(await readText(path), sourceName(path), 'overrides')) {
    const override = checkFile(overrideSchema, entry);
    const key = [override.server, override.toolDigest, override.label].join(' ');
    if (byLabel.get(key)?.value === !override.value) {
      const problem = `an earlier override says the opposite of the label ${override.label}`;
      refuseMistakes(entry, [{ path: [], problem }]);
    }
    byLabel.set(key, override);
  }
  return [...byLabel.values()];
}

export function unusedOverrideWords({ server, toolDigest, label }: LabelOverride): string {
  return `The override of ${label} for ${server} (digest ${toolDigest.slice(0, 12)}…) fits no tool: the name or digest is wrong, or the tool has changed.`;
}
