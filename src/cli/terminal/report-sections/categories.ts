import type { Report } from '../../../../scoring/report.js';
import { CATEGORIES } from '../../../../scoring/weights.js';
import { spelledOut } from '../../../common/text/wording.js';
import { INDENT, section, table } from '../layout.js';
import type { View } from './view.js';

const BAR_WIDTH = 20;
const KNOWN = new Map(Object.entries(CATEGORIES));

export function categoriesSection(report: Report, view: View): string {
  if (report.score === null) return '';
  const rows = report.categories.map(({ id, score }) => [
    KNOWN.get(id)?.title ?? spelledOut(id),
    String(score ?? '-'),
    score === null ? view.colors.dim('does not apply') : gaugeOf(id, score, report, view),
  ]);
  return section('Categories', [table(rows, view, { indent: INDENT, alignRight: [1] })], view);
}

/** A category that was not observed says so, in place of an empty bar. */
function gaugeOf(category: string, score: number, { dimensions }: Report, view: View): string {
  const weights = KNOWN.get(category)?.weights ?? {};
  const states = dimensions.filter(({ id }) => id in weights).map(({ state }) => state);
  const hasUnobserved = states.includes('unobserved');
  if (hasUnobserved && !states.includes('judged')) return view.colors.cyan('unobserved');
  const filled = Math.round((score / 100) * BAR_WIDTH);
  const bar = '█'.repeat(filled) + view.colors.dim('·'.repeat(BAR_WIDTH - filled));
  return hasUnobserved ? `${bar}  ${view.colors.cyan('partly unobserved')}` : bar;
}
