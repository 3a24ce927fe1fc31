import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { nameOf } from '../../json/values.js';
import { type LabelledTool, labelledToolSchema } from '../../labeled-sets/labelled-tool.js';
import { isHeldOut } from '../../labeled-sets/split.js';
import { InputError } from '../../src/common/errors.js';
import { readRows } from '../../src/spot-check/labelled-file.js';

export const OWN_TOOLS_FOLDER = fileURLToPath(new URL('../../labeled-sets/tools', import.meta.url));
const CORRECTIONS_FILE = fileURLToPath(
  new URL('../../labeled-sets/corpus-corrections.jsonl', import.meta.url),
);

const correctionSchema = labelledToolSchema
  .pick({ server: true, effect: true, capabilities: true })
  .extend({ name: z.string(), reason: z.string().min(1) });

const listSchema = z.object({ server: z.string(), tools: z.array(labelledToolSchema.shape.tool) });
const labelsSchema = labelledToolSchema.omit({ tool: true }).extend({ name: z.string() });

export type LabelCorrection = z.infer<typeof correctionSchema>;

/** Our own labelled tools: every `.jsonl` file of the folder. */
export async function readOwnSet(folder = OWN_TOOLS_FOLDER): Promise<LabelledTool[]> {
  const files = (await readdir(folder)).filter((name) => name.endsWith('.jsonl')).sort();
  return (await Promise.all(files.map((name) => readRows(join(folder, name), labelledToolSchema)))).flat();
}

/** The real tools of a corpus folder, split by publisher, with our corrections to their labels. */
export async function readCorpusSets(
  corpus: string,
): Promise<Record<'development' | 'heldOut', LabelledTool[]>> {
  const rows = await readCorpus(corpus);
  const development = rows.filter(({ server }) => !isHeldOut(server));
  return {
    development: applyCorrections(development, await readRows(CORRECTIONS_FILE, correctionSchema)),
    heldOut: rows.filter(({ server }) => isHeldOut(server)),
  };
}

async function readCorpus(corpus: string): Promise<LabelledTool[]> {
  const optional = <Row>(name: string, schema: z.ZodType<Row>) =>
    existsSync(join(corpus, name)) ? readRows(join(corpus, name), schema) : [];
  const lists = new Map(
    (await optional('tools.jsonl', listSchema)).map(({ server, tools }) => [server, tools]),
  );
  const rest = (await optional('labels-rest.jsonl', labelsSchema)).flatMap(({ name, ...labels }) => {
    const tool = lists.get(labels.server)?.find((one) => nameOf(one) === name);
    return tool ? [{ ...labels, tool }] : [];
  });
  // These names start with the collection that they came from, and the publisher follows it.
  const later = (await optional('later.jsonl', labelledToolSchema)).map((row) => ({
    ...row,
    server: row.server.replace(/^[^/]*\//, ''),
  }));
  return [...(await readRows(join(corpus, 'labelled.jsonl'), labelledToolSchema)), ...rest, ...later];
}

export function applyCorrections(
  rows: readonly LabelledTool[],
  corrections: readonly LabelCorrection[],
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
