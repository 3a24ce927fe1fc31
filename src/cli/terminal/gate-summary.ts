import type { Change } from '../../../scoring/diff/change.js';
import { visibleLine } from '../../common/text/visible-text.js';
import type { GateChange } from '../../gate/compare-definitions.js';
import {
  type GateServerSummary,
  refusalWords,
  type Summary,
  type SummaryFinding,
} from '../../gate/output/summary.js';
import type { Style } from '../context.js';
import { renderChanges, renderLevel } from './changes.js';
import { INDENT, paragraph, table } from './layout.js';
import { severityMark } from './marks.js';

const MAX_LINE_LENGTH = 2000;
const COLOR_OF = { good: 'green', bad: 'red', unknown: 'yellow', neutral: 'cyan' } as const;

/** Each server with what is wrong or new, then the verdict, where a CI log ends. */
export function renderSummary(summary: Summary, style: Style): string {
  const { servers, notes, advice = [] } = summary;
  const ending = [
    ...[...notes, ...advice].map((note) => paragraph(line(note), style)),
    renderHeadline(summary, style),
  ];
  return [...servers.map((server) => renderServer(server, style)), ending.join('\n')].join('\n\n');
}

export function renderHeadline({ headline, tone }: Summary, { colors }: Style): string {
  return colors.bold(colors[COLOR_OF[tone]](line(headline)));
}

/** A server's name and status, over the indented parts of `body`. */
export function underServerTitle(
  { name, status, tone }: GateServerSummary,
  body: readonly (string | undefined)[],
  { colors }: Style,
): string {
  const title = `${colors.bold(line(name))}: ${colors[COLOR_OF[tone]](status)}`;
  return [title, ...body.flatMap((part) => (part ? part.replace(/^(?=.)/gm, INDENT) : []))].join('\n');
}

function renderServer(server: GateServerSummary, style: Style): string {
  const { detail, unchecked, touched, gained, proxyRefuses, findings, changes } = server;
  const { colors } = style;
  const inner = { ...style, width: style.width - INDENT.length };
  const rows = [
    ...(unchecked === undefined ? [] : [[colors.yellow('unchecked'), line(unchecked)]]),
    ...(touched === undefined ? [] : [['touched', line(touched)]]),
    ...(gained.length > 0 ? [[colors.red('gained'), gained.join(', ')]] : []),
    ...findingRows(findings, style),
    ...changes
      .filter((change) => !isOfDefinition(change))
      .map(({ level, message }) => [renderLevel(level, style), line(message)]),
  ];
  const refused = proxyRefuses.map((refusal) => line(refusalWords(refusal))).join(', ');
  const body = [
    detail && paragraph(line(detail), inner),
    table(rows, inner),
    renderChanges(changes.filter(isOfDefinition), inner),
    refused && paragraph(`${colors.yellow('The proxy would refuse:')} ${refused}`, inner),
  ];
  return underServerTitle(server, body, style);
}

/** A remedy stands once, under the last of a run of findings that share it. */
function findingRows(findings: readonly SummaryFinding[], style: Style): string[][] {
  const { colors } = style;
  return findings.map(({ severity, code, message, remediation, location }, index) => {
    const place = location ? colors.dim(` at ${line(location.file)}:${location.line}`) : '';
    const remedy =
      findings[index + 1]?.remediation === remediation ? [] : [colors.dim(`Remedy: ${line(remediation)}`)];
    return [severityMark(severity, style), [colors.bold(code) + place, line(message), ...remedy].join('\n')];
  });
}

function isOfDefinition(change: GateChange): change is Change {
  return change.subject !== 'server';
}

function line(text: string): string {
  return visibleLine(text, MAX_LINE_LENGTH);
}
