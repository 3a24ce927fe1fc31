import { LEVELS } from '../../../scoring/diff/index.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { counted } from '../../common/text/wording.js';
import {
  type GateServerSummary,
  refusalWords,
  type Summary,
  subjectWords,
} from '../../gate/output/summary.js';
import type { Style } from '../context.js';
import { renderLevel } from './changes.js';
import { renderHeadline, underServerTitle } from './gate-summary.js';
import { INDENT, paragraph, table } from './layout.js';
import { severityMark } from './marks.js';

const MAX_SHOWN = 3;
const MAX_LINE_LENGTH = 300;
const TONES = ['bad', 'unknown', 'neutral', 'good'];
const SEVERITIES = ['error', 'warning', 'notice'];

/** The verdict, then a few lines for each server, with the failed ones first. */
export function renderOverview(summary: Summary, style: Style): string {
  const { notes, advice = [] } = summary;
  const servers = summary.servers.toSorted((a, b) => TONES.indexOf(a.tone) - TONES.indexOf(b.tone));
  const hasDetail = servers.some(({ findings, changes, proxyRefuses }) =>
    [findings, changes, proxyRefuses].some(({ length }) => length > 0),
  );
  const hint = hasDetail ? ['`--verbose` shows every change and finding in full, with remedies.'] : [];
  return [
    renderHeadline(summary, style),
    servers.map((server) => renderServer(server, style)).join('\n'),
    [...notes, ...advice, ...hint].map((note) => paragraph(visibleLine(note, 2000), style)).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function renderServer(server: GateServerSummary, style: Style): string {
  const { detail, unchecked, gained, proxyRefuses } = server;
  const { colors } = style;
  const findings = server.findings
    .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .map(({ severity, code, message }) => [
      severityMark(severity, style),
      `${colors.bold(code)}: ${line(message)}`,
    ]);
  const changes = server.changes
    .toSorted((a, b) => LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level))
    .map((change) => [renderLevel(change.level, style), line(`${subjectWords(change)}: ${change.message}`)]);
  const rows = [
    ...(unchecked === undefined ? [] : [[colors.yellow('unchecked'), visibleLine(unchecked, 2000)]]),
    ...(gained.length > 0 ? [[colors.red('gained'), gained.join(', ')]] : []),
    ...findings.slice(0, MAX_SHOWN),
    ...rest(findings, 'finding').map((words) => ['', words]),
    ...changes.slice(0, MAX_SHOWN),
    ...rest(changes, 'change').map((words) => ['', words]),
  ];
  const refused = [
    ...proxyRefuses.slice(0, MAX_SHOWN).map((refusal) => line(refusalWords(refusal))),
    ...rest(proxyRefuses, 'tool'),
  ];
  const inner = { ...style, width: style.width - INDENT.length };
  const body = [
    detail && paragraph(line(detail), inner),
    table(rows, inner),
    refused.length > 0
      ? paragraph(`${colors.yellow('The proxy would refuse:')} ${refused.join(', ')}`, inner)
      : '',
  ];
  return underServerTitle(server, body, style);
}

function rest({ length }: readonly unknown[], noun: string): string[] {
  return length > MAX_SHOWN ? [`and ${counted(length - MAX_SHOWN, `more ${noun}`)}`] : [];
}

function line(text: string): string {
  return visibleLine(text, MAX_LINE_LENGTH);
}
