import { DIMENSIONS } from '../scoring/dimensions/index.js';
import { CAPS } from '../scoring/engine/caps.js';
import { CLAIMS } from '../scoring/engine/claims.js';
import type { Dimension } from '../scoring/engine/define-dimension.js';
import { BAND_FLOORS, MAX_DEAD_SCORE, MAX_POINTS, MAX_SCORE } from '../scoring/engine/formula.js';
import { SCORED_STATUSES } from '../scoring/engine/score-endpoint.js';
import { FINDINGS } from '../scoring/findings/catalogue.js';
import { METHOD, METHOD_VERSIONS } from '../scoring/method.js';
import { HISTORY_DAYS } from '../scoring/observation/history.js';
import { PROBE_IDS, PROBES } from '../scoring/observation/probes.js';
import { DIMENSION_STATES, type DimensionState, STATUSES } from '../scoring/report.js';
import { CATEGORIES, CATEGORY_IDS, type CategoryId } from '../scoring/weights.js';
import { PINS, type Pins } from './pins.js';
import type { CategoryComponent, Components, DimensionComponent } from './schema.js';

export const SCHEMA_FILE = 'components.schema.json';

const STATE_MEANINGS: Readonly<Record<DimensionState, string>> = {
  judged:
    "It was observed and earns its outcome's points, or its probe failed by the server's fault and it earns 0.",
  excluded: 'The server does not claim it, or our method has nothing to read. It is left out of the score.',
  unobserved: 'It may apply, but we did not see it. It earns 0, and counts in full towards the ceiling.',
  errored: 'Our own code failed. No new score is published.',
};

/** The content of `components.json`, from the definitions that run. */
export function buildComponents(pins: Pins = PINS): Components {
  return {
    $schema: `./${SCHEMA_FILE}`,
    method: METHOD,
    fingerprint: pins[METHOD]?.fingerprint ?? null,
    versions: [...METHOD_VERSIONS],
    formula: {
      score: `The weighted points over the weighted maximum of the judged and unobserved dimensions, out of ${MAX_SCORE}, held under any cap and rounded. A dimension that reads the history earns nothing, and adds the weighted points that it lost to the maximum.`,
      ceiling: `The score if every unobserved dimension earned ${MAX_POINTS}.`,
      coverage: 'The judged share of the weight that counts.',
      maxPoints: MAX_POINTS,
      maxScore: MAX_SCORE,
      maxDeadScore: MAX_DEAD_SCORE,
      historyDays: HISTORY_DAYS,
    },
    states: DIMENSION_STATES.map((id) => ({ id, means: STATE_MEANINGS[id] })),
    statuses: STATUSES.map((id) => ({ id, scored: SCORED_STATUSES.includes(id) })),
    bands: [...BAND_FLOORS],
    caps: CAPS.map(({ id, limit, means }) => ({ id, limit, means })),
    probes: PROBE_IDS.map((id) => ({ id, title: PROBES[id].title })),
    components: CATEGORY_IDS.flatMap((id) => {
      const members = DIMENSIONS.filter(({ category }) => category === id);
      return [describeCategory(id, members), ...members.map(describeDimension)];
    }),
    findings: Object.entries(FINDINGS).map(([code, definition]) => ({ code, ...definition })),
  };
}

function describeDimension(dimension: Dimension): DimensionComponent {
  const { id, category, title, checks, basis, blindSpot, seen, weight, zeroPoint, zeroPointReason } =
    dimension;
  const claim = CLAIMS[dimension.claim];
  return {
    id,
    kind: 'dimension',
    category,
    title,
    checks,
    basis,
    ...(blindSpot && { blindSpot }),
    ...(seen && { seenBy: seen.by }),
    reads: [...dimension.sources],
    claim: { id: dimension.claim, means: claim.means, reads: [...claim.from] },
    weight,
    zeroPoint,
    zeroPointReason,
    outcomes: Object.entries(dimension.outcomes).map(([code, outcome]) => ({ code, ...outcome })),
  };
}

function describeCategory(id: CategoryId, members: readonly Dimension[]): CategoryComponent {
  const earners = members.filter(({ zeroPoint }) => zeroPoint > 0);
  // A dead command does best, since what needs HTTP leaves its denominator.
  const counted = members.filter(
    ({ sources }) =>
      !sources.includes('package') && !PROBE_IDS.some((id) => PROBES[id].httpOnly && sources.includes(id)),
  );
  const points = earners.reduce((sum, { weight, zeroPoint }) => sum + weight * zeroPoint, 0);
  return {
    id,
    kind: 'category',
    title: CATEGORIES[id].title,
    checks: CATEGORIES[id].checks,
    reads: [...new Set(members.flatMap(({ sources }) => sources))],
    dimensions: members.map((member) => member.id),
    weight: weightOf(members),
    zeroPoint: points === 0 ? 0 : Math.round((points * MAX_SCORE) / (weightOf(counted) * MAX_POINTS)),
    zeroPointReason:
      points === 0
        ? 'A dead server earns nothing on any of its dimensions.'
        : `A dead server can earn only on those that judge the listing alone: ${earners.map((earner) => earner.id).join(', ')}.`,
  };
}

function weightOf(dimensions: readonly Dimension[]): number {
  return dimensions.reduce((sum, { weight }) => sum + weight, 0);
}
