import type { DimensionResult, DimensionState, Report } from '../../../../scoring/report.js';
import { causeWords } from '../../../common/status-words.js';
import { visibleLine } from '../../../common/visible-text.js';
import { paragraph, section, table } from '../layout.js';
import { quoted, spelledOut } from '../wording.js';
import { INDENT, type View } from './view.js';

const MAX_POINTS = 4;
const BAR_WIDTH = 20;

const UNJUDGED_TITLES: Readonly<Record<Exclude<DimensionState, 'judged'>, string>> = {
  unobserved: 'Unobserved: not failed, but earning nothing until we can see it',
  excluded: 'Excluded: does not apply, and is no part of the score',
  errored: 'Errored: a fault of ours, and no part of the score',
};

export function categoriesSection({ categories, score }: Report, view: View): string {
  if (score === null) return '';
  const rows = categories.map((category) =>
    category.score === null
      ? [spelledOut(category.id), '-', view.colors.dim('nothing in it applies')]
      : [spelledOut(category.id), String(category.score), barOf(category.score, view)],
  );
  return section('Categories', [table(rows, view, { indent: INDENT, alignRight: [1] })], view);
}

function barOf(score: number, view: View): string {
  const filled = Math.round((score / 100) * BAR_WIDTH);
  return '█'.repeat(filled) + view.colors.dim('·'.repeat(BAR_WIDTH - filled));
}

export function dimensionsSection({ dimensions, score }: Report, view: View): string {
  if (score === null && !view.verbose) return '';
  const inState = (state: string) => dimensions.filter((dimension) => dimension.state === state);
  const groups = [
    judgedGroup(inState('judged'), view),
    ...Object.entries(UNJUDGED_TITLES).map(([state, title]) => unjudgedGroup(title, inState(state), view)),
  ];
  return groups.filter((group) => group !== '').join('\n\n');
}

function judgedGroup(judged: readonly DimensionResult[], view: View): string {
  const lowestFirst = judged.toSorted((a, b) => (a.points ?? 0) - (b.points ?? 0));
  const rows = lowestFirst.map(({ id, points, outcome, reason, evidence }) => {
    const shownEvidence =
      view.verbose && evidence !== undefined ? `\n${view.colors.dim(quoted(evidence, 1000))}` : '';
    const verdict = [outcome, reason && causeWords(reason)].flatMap((code) => (code ? spelledOut(code) : []));
    return [pointsMark(points ?? 0, view), visibleLine(id), verdict.join(': ') + shownEvidence];
  });
  return section('Dimensions judged', [table(rows, view, { indent: INDENT })], view);
}

function pointsMark(points: number, { colors }: View): string {
  const text = `${points}/${MAX_POINTS}`;
  if (points === MAX_POINTS) return colors.green(text);
  return points === 0 ? colors.red(text) : colors.yellow(text);
}

/** Dimensions that share a reason share a line, since one closed door hides many. */
function unjudgedGroup(title: string, dimensions: readonly DimensionResult[], view: View): string {
  const idsByReason = new Map<string, string[]>();
  for (const { id, reason = 'no reason given' } of dimensions) {
    idsByReason.set(reason, [...(idsByReason.get(reason) ?? []), visibleLine(id)]);
  }
  const lines = [...idsByReason].flatMap(([reason, ids]) => [
    paragraph(spelledOut(reason), view, INDENT),
    paragraph(view.colors.dim(ids.join(', ')), view, INDENT.repeat(2)),
  ]);
  return section(title, lines, view);
}
