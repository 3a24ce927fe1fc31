import type { FixSubject, Report } from '../../../../scoring/report.js';
import { bySeverity } from '../../../common/text/report-words.js';
import { visibleLine } from '../../../common/text/visible-text.js';
import { INDENT, section, table } from '../layout.js';
import { severityMark } from '../marks.js';
import { shortened, type View } from './view.js';

const MAX_FINDINGS = 15;
const MAX_FIXES = 8;
const MAX_TOOLS_OF_A_FIX = 12;
const MAX_PARAMETERS_OF_A_TOOL = 8;
const MAX_MESSAGE_LENGTH = 1500;

export function findingsSection({ findings }: Report, view: View): string {
  const [shown, rest] = shortened(findings.toSorted(bySeverity), MAX_FINDINGS, view);
  const rows = shown.map(({ code, severity, message, remediation }) => [
    severityMark(severity, view),
    [
      view.colors.bold(visibleLine(code)),
      visibleLine(message, MAX_MESSAGE_LENGTH),
      view.colors.dim(`Remedy: ${visibleLine(remediation, MAX_MESSAGE_LENGTH)}`),
    ].join('\n'),
  ]);
  return section('Findings', [table(rows, view, { indent: INDENT }), rest], view);
}

export function fixesSection({ fixes }: Report, view: View): string {
  const [shown, rest] = shortened(
    fixes.toSorted((a, b) => b.gain - a.gain),
    MAX_FIXES,
    view,
  );
  const rows = shown.map(({ dimension, gain, fix, subjects = [] }) => [
    `+${gain.toFixed(1)}`,
    [
      `${visibleLine(fix)} ${view.colors.dim(`(${visibleLine(dimension)})`)}`,
      ...subjects.flatMap((subject) => subjectLines(subject, view)),
    ].join('\n'),
  ]);
  return section(
    'Fixes, by points to gain',
    [table(rows, view, { indent: INDENT, alignRight: [0] }), rest],
    view,
  );
}

function subjectLines({ advice, tools, omitted }: FixSubject, view: View): string[] {
  const firstOf = (names: readonly string[], limit: number) => {
    const [shown] = shortened(names, limit, view);
    const rest = names.length - shown.length;
    return shown.join(', ') + (rest > 0 ? ` and ${rest} more (--verbose shows all)` : '');
  };
  const names = tools.map(({ name, parameters }) => {
    const list =
      parameters &&
      firstOf(
        parameters.map((each) => visibleLine(each)),
        MAX_PARAMETERS_OF_A_TOOL,
      );
    return visibleLine(name) + (list ? ` (${list})` : '');
  });
  return [
    ...(advice ? [view.colors.dim(visibleLine(advice))] : []),
    `In: ${firstOf(names, MAX_TOOLS_OF_A_FIX)}`,
    ...(omitted ? [view.colors.dim(`${omitted} more names did not fit in the report.`)] : []),
  ];
}
