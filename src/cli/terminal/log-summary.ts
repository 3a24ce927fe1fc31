import { visibleLine } from '../../common/text/visible-text.js';
import { figure, firstFew } from '../../common/text/wording.js';
import { DECISIONS } from '../../proxy/guard/verdict.js';
import type { LogSummary, ToolSummary } from '../../proxy/index.js';
import type { Style } from '../context.js';
import { table } from './layout.js';

const HEADER = ['Tool', 'Calls', ...DECISIONS, 'Median ms', 'p95 ms', 'Notes'];
const MAX_NAMES = 5;
const MAX_REFUSED_ROWS = 20;

export function renderLogSummary(summary: Required<LogSummary>, style: Style): string {
  const rows = summary.tools.map((tool) => rowOf(tool, style));
  return [
    ...serverLines(summary, style),
    ...refusedLines(summary, style),
    rows.length > 0
      ? table(rows, style, { header: HEADER, alignRight: [1, 2, 3, 4, 5, 6, 7] })
      : 'No tool was called.',
    '',
    `Decisions, of all methods: ${tally(summary.decisions)}`,
    `Sessions: ${tally(summary.sessions)}`,
    `Drift: ${driftWords(summary, style)}`,
  ].join('\n');
}

function serverLines({ servers }: Required<LogSummary>, style: Style): string[] {
  if (servers.length === 0) return [];
  const rows = servers.map(({ server, calls, refused, users, hosts }) => [
    cell(server),
    ...[calls, refused].map(figure),
    hosts.length > 0 ? figure(hosts.length) : '-',
    names(users),
  ]);
  const header = ['Server', 'Calls', 'Refused', 'Hosts', 'Users'];
  return [table(rows, style, { header, alignRight: [1, 2, 3] }), ''];
}

function refusedLines({ refused }: Required<LogSummary>, style: Style): string[] {
  if (refused.length === 0) return [];
  const rows = refused
    .slice(0, MAX_REFUSED_ROWS)
    .map(({ count, server, subject, user, reason }) => [
      figure(count),
      ...[server, subject, user, reason].map(cell),
    ]);
  const header = ['Refused', 'Server', 'Request', 'User', 'Reason'];
  const rest = refused.length - rows.length;
  const more = rest > 0 ? [`and ${figure(rest)} more, which --json lists`] : [];
  return [table(rows, style, { header, alignRight: [0] }), ...more, ''];
}

function names(all: readonly string[]): string {
  return firstFew(all.map(cell), MAX_NAMES) || '-';
}

function cell(text: string | null): string {
  return text === null ? '-' : visibleLine(text, 60);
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
