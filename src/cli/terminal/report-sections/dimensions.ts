import { DIMENSIONS } from '../../../../scoring/dimensions/index.js';
import { MAX_POINTS } from '../../../../scoring/engine/formula.js';
import type { DimensionResult, DimensionState, Report } from '../../../../scoring/report.js';
import { groupedBy } from '../../../common/grouped-by.js';
import { visibleLine } from '../../../common/text/visible-text.js';
import { quoted, sentence, spelledOut } from '../../../common/text/wording.js';
import { INDENT, paragraph, section, table } from '../layout.js';
import type { View } from './view.js';

const UNJUDGED_TITLES: Readonly<Record<Exclude<DimensionState, 'judged'>, string>> = {
  unobserved: 'Unobserved: not failed, but earning nothing until we can see it',
  excluded: 'Excluded: does not apply, and is no part of the score',
  errored: 'Errored: a fault of ours, and no part of the score',
};

export function dimensionsSection({ dimensions, score }: Report, view: View): string {
  if (score === null && !view.verbose) return '';
  const inState = (state: string) => dimensions.filter((dimension) => dimension.state === state);
  const groups = [
    judgedGroup(inState('judged'), view),
    ...Object.entries(UNJUDGED_TITLES).map(([state, title]) => unjudgedGroup(title, inState(state), view)),
  ];
  return groups.filter((group) => group !== '').join('\n\n');
}

/** Those with full points share one row, unless the view is verbose. */
function judgedGroup(judged: readonly DimensionResult[], view: View): string {
  const [detailed, brief]: [DimensionResult[], string[]] = [[], []];
  for (const result of judged.toSorted((a, b) => (a.points ?? 0) - (b.points ?? 0))) {
    if (view.verbose || result.points !== MAX_POINTS) detailed.push(result);
    else brief.push(visibleLine(result.id));
  }
  const rows = detailed.map((result) => [pointsMark(result.points ?? 0, view), verdictOf(result, view)]);
  if (brief.length > 0) rows.push([pointsMark(MAX_POINTS, view), brief.join(', ')]);
  return section('Dimensions judged', [table(rows, view, { indent: INDENT })], view);
}

function verdictOf({ id, outcome = '', reason, evidence }: DimensionResult, view: View): string {
  const means = DIMENSIONS.find((dimension) => dimension.id === id)?.outcomes[outcome]?.means;
  const verdict = `${visibleLine(id)}: ${means ?? sentence(spelledOut(reason ?? outcome))}`;
  return view.verbose && evidence !== undefined
    ? `${verdict}\n${view.colors.dim(quoted(evidence, 1000))}`
    : verdict;
}

function pointsMark(points: number, { colors }: View): string {
  const text = `${points}/${MAX_POINTS}`;
  if (points === MAX_POINTS) return colors.green(text);
  return points === 0 ? colors.red(text) : colors.yellow(text);
}

/** One line for each reason, as many dimensions often have the same one. */
function unjudgedGroup(title: string, dimensions: readonly DimensionResult[], view: View): string {
  const lines = groupedBy(dimensions, ({ reason }) => reason).map((group) => {
    const reason = sentence(spelledOut(group[0].reason ?? 'no reason given'));
    const ids = group.map(({ id }) => visibleLine(id)).join(', ');
    return paragraph(`${reason} ${view.colors.dim(`(${ids})`)}`, view, INDENT);
  });
  return section(title, lines, view);
}
