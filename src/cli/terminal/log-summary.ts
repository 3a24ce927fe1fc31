import { visibleLine } from '../../common/text/visible-text.js';
import { figure } from '../../common/text/wording.js';
import { DECISIONS } from '../../proxy/guard/verdict.js';
import type { LogSummary, ToolSummary } from '../../proxy/index.js';
import type { Style } from '../context.js';
import { table } from './layout.js';

const HEADER = ['Tool', 'Calls', ...DECISIONS, 'Median ms', 'p95 ms', 'Notes'];

export function renderLogSummary(summary: LogSummary, style: Style): string {
  const rows = summary.tools.map((tool) => rowOf(tool, style));
  return [
    rows.length > 0
      ? table(rows, style, { header: HEADER, alignRight: [1, 2, 3, 4, 5, 6, 7] })
      : 'No tool was called.',
    '',
    `Decisions, of all methods: ${tally(summary.decisions)}`,
    `Sessions: ${tally(summary.sessions)}`,
    `Drift: ${driftWords(summary, style)}`,
  ].join('\n');
}

function rowOf(tool: ToolSummary, { colors }: Style): string[] {
  const { calls, medianMs, p95Ms, drift, unfinished, reasons } = tool;
  const notes = [
    drift && colors.yellow(visibleLine(`${drift.kinds.join(' and ')} (${drift.level})`)),
    visibleLine(tally({ ...reasons, ...(unfinished > 0 && { unfinished }) })),
  ];
  return [
    visibleLine(tool.tool, 60),
    ...[calls, ...DECISIONS.map((decision) => tool[decision])].map(figure),
    ...[medianMs, p95Ms].map((milliseconds) => milliseconds?.toFixed(1) ?? '-'),
    notes.filter(Boolean).join('; '),
  ];
}

function driftWords({ driftDetected }: LogSummary, { colors }: Style): string {
  if (driftDetected === null) return colors.cyan('unknown, as not every session was checked to its end');
  return driftDetected ? colors.yellow('detected') : colors.green('none');
}

function tally(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts)
    .map(([name, count]) => `${figure(count)} ${name}`)
    .join(', ');
}
