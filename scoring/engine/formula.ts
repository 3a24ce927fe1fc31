import type { Band, DimensionResult } from '../report.js';

export const MAX_POINTS = 4;
export const MAX_SCORE = 100;
/** The most that a dead server may score, however good its listing. */
export const MAX_DEAD_SCORE = 10;

/** Highest first. */
export const BAND_FLOORS: readonly { readonly id: Band; readonly from: number }[] = [
  { id: 'strong', from: 80 },
  { id: 'mixed', from: 50 },
  { id: 'weak', from: 0 },
];

export interface Weighted {
  readonly weight: number;
  readonly result: DimensionResult;
}

/** Before caps and rounding. */
export interface Totals {
  readonly score: number;
  readonly ceiling: number;
  readonly coverage: number;
  /** What one point on a dimension of weight 1 adds to the score. */
  readonly unit: number;
}

/** `null` when no dimension counts. */
export function totalsOf(items: readonly Weighted[]): Totals | null {
  let [earned, judged, unobserved] = [0, 0, 0];
  for (const { weight, result } of items) {
    if (result.state === 'judged') judged += weight;
    if (result.state === 'unobserved') unobserved += weight;
    earned += weight * (result.points ?? 0);
  }
  const maximum = (judged + unobserved) * MAX_POINTS;
  if (maximum === 0) return null;
  return {
    score: (earned * MAX_SCORE) / maximum,
    ceiling: ((earned + unobserved * MAX_POINTS) * MAX_SCORE) / maximum,
    coverage: judged / (judged + unobserved),
    unit: MAX_SCORE / maximum,
  };
}

export function bandOf(score: number): Band {
  return BAND_FLOORS.find(({ from }) => score >= from)?.id ?? 'weak';
}

export function roundTo(value: number, decimals: number): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals;
}
