import { statSync } from 'node:fs';
import type { Report } from '../../../scoring/report.js';
import type { GateFinding } from '../../gate/findings.js';
import { summarizeReport } from '../../gate/output/summarize.js';
import type { Context } from '../context.js';
import { formatOf, type OutputFlags } from '../flags/gate.js';
import { summaryTexts, writeSummaryFiles } from '../output/gate-result.js';

const PROJECT_FILES = ['package.json', 'pyproject.toml', 'README.md'];

interface Flags extends OutputFlags {
  readonly listing?: string;
  readonly overrides?: string;
  readonly saveObservation?: string;
}

/** Gives one server's report as SARIF or Markdown. `args` and `risks` are those of its command. */
export async function deliverOneServer(
  report: Report,
  args: readonly string[],
  risks: readonly GateFinding[],
  flags: Flags,
  context: Context,
): Promise<void> {
  const inputs = [flags.listing ?? [], args].flat().filter(isFile);
  // GitHub shows a result only at a file of the repository.
  const file = inputs[0] ?? PROJECT_FILES.find(isFile);
  const summary = summarizeReport(report, risks, file);
  const format = formatOf(flags);
  if (format === 'sarif' || format === 'markdown') context.write(summaryTexts(summary)[format]());
  await writeSummaryFiles(
    summary,
    flags,
    [inputs, flags.overrides ?? [], flags.saveObservation ?? []].flat(),
  );
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
