import type { Classification, Evidence } from '../../../../classifier/types.js';
import type { Report } from '../../../../scoring/report.js';
import { ACCUSATIONS, byRisk } from '../../../common/text/report-words.js';
import { visibleLine } from '../../../common/text/visible-text.js';
import { quoted, spelledOut } from '../../../common/text/wording.js';
import { INDENT, paragraph, section, tableRows } from '../layout.js';
import { riskMark } from '../marks.js';
import { shortened, type View } from './view.js';

const MAX_TOOLS = 25;
const MAX_QUOTES_A_LABEL = 2;
const DETAIL_INDENT = INDENT.repeat(3);

export function toolsSection({ tools, overrides }: Report, view: View): string {
  if (tools === null || tools.length === 0) return '';
  return section(`Tools (${tools.length})`, toolLines(tools, overrides, view), view);
}

/** A table of tools, the riskiest first, with the quotes behind their labels. */
export function toolLines(
  tools: readonly Classification[],
  overrides: Report['overrides'],
  view: View,
): string[] {
  const riskiestFirst = tools.toSorted(byRisk);
  const [shown, rest] = shortened(riskiestFirst, MAX_TOOLS, view);
  const [header = '', ...rows] = tableRows(
    shown.map((tool) => cellsOf(tool, view)),
    view,
    { indent: INDENT, header: ['Name', 'Risk', 'Effect', 'Labels'] },
  );
  const lines = shown.flatMap((tool, index) => {
    const corrections = overrides.filter((override) => override.tool === tool.name).map(correctionOf);
    const details = [...evidenceOf(tool, view).map((evidence) => quoteOf(evidence, view)), ...corrections];
    return [rows[index] ?? '', ...details.map((detail) => paragraph(detail, view, DETAIL_INDENT))];
  });
  return [header, ...lines, rest];
}

function cellsOf(tool: Classification, view: View): string[] {
  const labels = [...tool.capabilities, ...tool.flags.map(spelledOut)];
  if (tool.poisoned) labels.unshift(view.colors.red('poisoned'));
  return [
    visibleLine(tool.name, 128) || '(no name)',
    riskMark(tool.risk, view),
    tool.effect,
    labels.join(', '),
  ];
}

function evidenceOf({ evidence }: Classification, view: View): readonly Evidence[] {
  if (view.verbose) return evidence;
  return [...ACCUSATIONS].flatMap((label) =>
    evidence.filter((item) => item.label === label).slice(0, MAX_QUOTES_A_LABEL),
  );
}

function quoteOf({ label, rule, pointer, text }: Evidence, view: View): string {
  const place = view.colors.dim(`at ${visibleLine(pointer, 200) || '/'}, rule ${visibleLine(rule)}`);
  return `${spelledOut(label)}: ${quoted(text, 300)} ${place}`;
}

function correctionOf({ label, value, reason }: Report['overrides'][number]): string {
  return `corrected by the operator to ${value ? '' : 'not '}${label}: ${quoted(reason)}`;
}
