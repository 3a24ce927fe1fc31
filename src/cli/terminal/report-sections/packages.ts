import type { PackageReport, Report } from '../../../../scoring/report.js';
import {
  outcomeSentence,
  type PackageRow,
  packageRows,
  packageTitle,
  START_UP_ALONE,
} from '../../../common/text/package-words.js';
import { INDENT, paragraph, section } from '../layout.js';
import { shortened, type View } from './view.js';

const MAX_ITEMS = 8;
const LABEL_WIDTH = 19;
const MARGIN = INDENT + ' '.repeat(LABEL_WIDTH);

export function packagesSection(report: Report, view: View): string {
  const { packages = [] } = report;
  const wasRun = packages.some(({ tries }) => tries.length > 0);
  return [
    ...packages.map((one) => packageSection(one, report, view)),
    ...(wasRun ? [paragraph(view.colors.dim(START_UP_ALONE), view, INDENT)] : []),
  ].join('\n\n');
}

function packageSection(one: PackageReport, report: Report, view: View): string {
  const outcome = {
    label: 'Outcome',
    text: `${outcomeSentence(one, report)} ${view.colors.dim(`(${one.outcome})`)}`,
  };
  const rows = [outcome, ...packageRows(one, report)].map((row) => rowText(row, view));
  return section(`Package ${packageTitle(one)}`, rows, view);
}

/** Verbatim lines are not wrapped, and their bar keeps a package's output from passing for ours. */
function rowText({ label, text, items = [], verbatim }: PackageRow, view: View): string {
  const [shown, rest] = shortened(items, MAX_ITEMS, view);
  const lines = [
    ...[...(text ? [text] : []), ...shown].map((line) => paragraph(line, view, MARGIN)),
    ...(rest ? [MARGIN + rest] : []),
    ...(verbatim?.split('\n').map((line) => `${MARGIN}${view.colors.dim('|')} ${line}`.trimEnd()) ?? []),
  ];
  return INDENT + label.padEnd(LABEL_WIDTH) + lines.join('\n').slice(MARGIN.length);
}
