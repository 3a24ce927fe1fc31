import { DIMENSIONS } from './dimensions/index.js';
import { assessDrift } from './drift/assess-drift.js';
import { recentChanges } from './drift/change-log.js';
import { lostToHistory, totalsOf } from './engine/formula.js';
import { serverOf } from './engine/remotes.js';
import { runDimension } from './engine/run-dimension.js';
import { Subject } from './engine/subject.js';
import { METHOD } from './method.js';
import { packageOf } from './observation/endpoint-key.js';
import type { Observation } from './observation/observation.js';
import type { LabelOverride, Report, Status } from './report.js';
import { overridesFor } from './tools/apply-override.js';
import { CATEGORY_IDS } from './weights.js';

/** The dimensions that judge a measurement or the past, and so move while a server stays the same. */
export const MOVING_DIMENSIONS = DIMENSIONS.filter(
  ({ sources }) => sources.includes('history') || sources.includes('timing'),
);

/** In any other category, history that costs nothing leaves the score as it is. */
const HISTORY_CATEGORIES = CATEGORY_IDS.filter((id) =>
  DIMENSIONS.every(({ category, sources }) => category !== id || sources.includes('history')),
);

/** All that may differ between two reports on the same probe results, when their `reportTerms` are equal. */
export interface MovingParts
  extends Pick<Report, 'observedAt' | 'carried' | 'dimensions' | 'categories' | 'drift'> {
  readonly terms: string;
}

/** What decides a report besides the listing and the probes' results. `dimensions` are each endpoint's. */
export function reportTerms(
  observation: Observation,
  overrides: readonly LabelOverride[],
  dimensions: readonly Report['dimensions'][],
): string {
  const costs = dimensions.map((results) =>
    MOVING_DIMENSIONS.map(({ id, weight, sources }) => {
      const result = results.find((one) => one.id === id);
      const isFree =
        result?.state !== 'errored' &&
        sources.includes('history') &&
        result &&
        !lostToHistory({ weight, result });
      return isFree ? '' : [result?.state, result?.outcome];
    }),
  );
  return JSON.stringify([
    METHOD,
    costs,
    overridesFor(observation.name, overrides),
    recentChanges(observation).map(({ after }) => after.observedAt),
    observation.history?.packages,
    observation.endpoints.map((endpoint) => packageOf(endpoint)?.checkedAt),
  ]);
}

/** Judges only what moves, and so classifies no tool of an unchanged server. `scored` is as in a `Judgement`. */
export function judgeMovingParts(
  observation: Observation,
  overrides: readonly LabelOverride[],
  { scored, status }: { readonly scored: number; readonly status: Status },
): MovingParts {
  const server = serverOf(observation, overridesFor(observation.name, overrides));
  const runs = observation.endpoints.map((endpoint) => {
    if (!endpoint.probed) return [];
    const subject = new Subject(server, endpoint);
    return MOVING_DIMENSIONS.map((dimension) => runDimension(dimension, subject));
  });
  const results = runs.map((each) => each.map(({ result }) => result));
  const endpoint = observation.endpoints[scored];
  return {
    terms: reportTerms(observation, overrides, results),
    observedAt: observation.observedAt,
    carried: endpoint?.probed ? endpoint.carried : undefined,
    dimensions: results[scored] ?? [],
    categories: HISTORY_CATEGORIES.map((id) => {
      const totals = totalsOf(runs[scored]?.filter(({ dimension }) => dimension.category === id) ?? []);
      return { id, score: totals && Math.round(totals.score) };
    }),
    drift: assessDrift(observation, server.changeLog.tonight(), status),
  };
}
