import { DIMENSIONS } from '../dimensions/index.js';
import type { Report, Status } from '../report.js';
import { CATEGORY_IDS } from '../weights.js';
import { CAPS, type Cap } from './caps.js';
import { fixesOf } from './fixes.js';
import { bandOf, MAX_SCORE, roundTo, totalsOf } from './formula.js';
import { type DimensionRun, runDimension } from './run-dimension.js';
import type { Subject } from './subject.js';

export type Scoring = Pick<
  Report,
  'score' | 'ceiling' | 'coverage' | 'band' | 'caps' | 'categories' | 'dimensions' | 'fixes'
>;

export const SCORED_STATUSES: readonly Status[] = ['live', 'auth_required', 'not_mcp', 'unreachable'];

export function scoreEndpoint(subject: Subject, definitions = DIMENSIONS): Scoring {
  const { status } = subject.status;
  const runs = definitions.map((dimension) => runDimension(dimension, subject));
  const dimensions = runs.map(({ result }) => result);
  const totals = totalsOf(runs);
  const errored = dimensions.some(({ state }) => state === 'errored');
  if (!totals || errored || !SCORED_STATUSES.includes(status)) return unscored(dimensions);

  const caps = CAPS.filter(
    (cap) => (cap.holdsCeiling ? totals.ceiling : totals.score) > cap.limit && cap.applies(subject),
  );
  const ceilingCaps = caps.filter((cap) => cap.holdsCeiling);
  const score = capped(totals.score, caps);
  return {
    score,
    ceiling: capped(totals.ceiling, ceilingCaps),
    coverage: roundTo(totals.coverage, 2),
    band: status === 'auth_required' ? null : bandOf(score),
    caps: caps.map(({ id, limit }) => ({ id, limit })),
    categories: categoriesOf(runs),
    dimensions,
    fixes: fixesOf(subject, runs, totals, caps),
  };
}

export function unscored(dimensions: Report['dimensions']): Scoring {
  const categories = categoriesOf([]);
  return {
    score: null,
    ceiling: null,
    coverage: null,
    band: null,
    caps: [],
    categories,
    dimensions,
    fixes: [],
  };
}

function capped(score: number, caps: readonly Cap[]): number {
  return Math.round(Math.min(score, MAX_SCORE, ...caps.map(({ limit }) => limit)));
}

function categoriesOf(runs: readonly DimensionRun[]): Report['categories'] {
  return CATEGORY_IDS.map((id) => {
    const totals = totalsOf(runs.filter(({ dimension }) => dimension.category === id));
    return { id, score: totals && Math.round(totals.score) };
  });
}
