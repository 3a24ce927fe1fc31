import type { AuditPlan, PlannedCall } from '../../audit/index.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { counted, listed, quoted } from '../../common/text/wording.js';
import type { Style } from '../context.js';
import { INDENT, paragraph, table } from './layout.js';

const MAX_LEFT_OUT = 20;
const KINDS: Readonly<Record<PlannedCall['kind'], string>> = {
  valid: 'valid',
  missing_parameter: 'one missing',
  wrong_type: 'wrong type',
};

/** What an audit will call, and what it won't. Plain text, since it also goes to stderr. */
export function renderPlan({ calls, leftOut }: AuditPlan, style: Style): string {
  const tools = toolsOf(calls);
  const rows = tools.flatMap((name) =>
    calls
      .filter(({ tool }) => tool === name)
      .map((call, index) => [
        index === 0 ? visibleLine(name, 128) : '',
        KINDS[call.kind],
        quoted(call.arguments),
      ]),
  );
  const opening =
    calls.length === 0
      ? 'The audit will call no tool. It will send two malformed requests for the tool list.'
      : `The audit will make ${counted(calls.length, 'call')} to ${counted(tools.length, 'tool')}, then send two malformed requests for the tool list:`;
  const parts = [
    paragraph(opening, style),
    table(rows, style, { indent: INDENT }),
    renderLeftOut(leftOut, style),
  ];
  return parts.filter(Boolean).join('\n');
}

/** The same in one line. */
export function summarizePlan({ calls }: AuditPlan): string {
  const tools = toolsOf(calls).map((name) => visibleLine(name, 128));
  return `Calling ${listed(tools) || 'no tool'}.`;
}

function toolsOf(calls: AuditPlan['calls']): string[] {
  return [...new Set(calls.map(({ tool }) => tool))];
}

function renderLeftOut(leftOut: AuditPlan['leftOut'], style: Style): string {
  if (leftOut.length === 0) return '';
  const rows = leftOut
    .slice(0, MAX_LEFT_OUT)
    .map(({ tool, reason }) => [visibleLine(tool, 128), visibleLine(reason)]);
  const more = leftOut.length - rows.length;
  return [
    `It leaves out ${counted(leftOut.length, 'tool')} (--tool NAME allows one):`,
    table(rows, style, { indent: INDENT }),
    ...(more > 0 ? [`${INDENT}and ${more} more, which --json lists`] : []),
  ].join('\n');
}
