import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../common/errors.js';
import { jsonLine } from '../common/json-line.js';
import { replaceFile } from '../common/write-file.js';
import { markdownOf } from '../gate/output/markdown.js';
import { sarifOf } from '../gate/output/sarif.js';
import type { Summary } from '../gate/output/summary.js';
import type { Context } from './context.js';
import { formatOf, type OutputFlags } from './gate-flags.js';
import { renderSummary } from './terminal/gate-summary.js';

/** Prints a result in the format asked for, and writes the report files. None may replace one of `inputs`. */
export async function deliver(
  result: unknown,
  summary: Summary,
  flags: OutputFlags,
  inputs: readonly string[],
  context: Context,
): Promise<void> {
  const texts = {
    terminal: () => `${renderSummary(summary, context.style)}\n`,
    json: () => jsonLine(result),
    sarif: () => jsonLine(sarifOf(summary)),
    markdown: () => markdownOf(summary),
  };
  context.io.stdout.write(texts[formatOf(flags)]());
  const taken = new Set(inputs.map(realPathOf));
  for (const format of ['sarif', 'markdown'] as const) {
    const path = flags[format];
    if (path === undefined) continue;
    if (taken.has(realPathOf(path)))
      throw new InputError(`--${format} would overwrite ${path}, which this run uses`);
    await replaceFile(path, texts[format]());
    taken.add(realPathOf(path));
  }
}

function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}
