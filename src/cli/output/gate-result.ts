import { jsonLine } from '../../common/text/json-line.js';
import { markdownOf } from '../../gate/output/markdown.js';
import { sarifOf } from '../../gate/output/sarif.js';
import type { Summary } from '../../gate/output/summary.js';
import type { Context } from '../context.js';
import { formatOf, type OutputFlags } from '../flags/gate.js';
import { renderSummary } from '../terminal/gate-summary.js';
import { renderOverview } from '../terminal/verify-overview.js';
import { writeReportFiles } from './report-files.js';

/** Prints a result in the format asked for, and writes the report files. None may replace one of `inputs`. */
export async function deliver(
  result: unknown,
  summary: Summary,
  flags: OutputFlags & { readonly verbose?: boolean },
  inputs: readonly string[],
  context: Context,
): Promise<void> {
  const render = summary.command === 'verify' && !flags.verbose ? renderOverview : renderSummary;
  const texts = {
    terminal: () => `${render(summary, context.style)}\n`,
    json: () => jsonLine(result),
    ...summaryTexts(summary),
  };
  context.write(texts[formatOf(flags)]());
  await writeSummaryFiles(summary, flags, inputs);
}

export function summaryTexts(summary: Summary): Record<'sarif' | 'markdown', () => string> {
  return { sarif: () => jsonLine(sarifOf(summary)), markdown: () => markdownOf(summary) };
}

export async function writeSummaryFiles(
  summary: Summary,
  flags: OutputFlags,
  inputs: readonly string[],
): Promise<void> {
  const texts = summaryTexts(summary);
  const files = (['sarif', 'markdown'] as const).map((flag) => ({
    flag,
    path: flags[flag],
    text: texts[flag],
  }));
  await writeReportFiles(files, inputs);
}
