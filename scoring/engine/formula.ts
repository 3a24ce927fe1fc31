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
  /** It judges the server's history, so it can only lower the score. */
  readonly onlyLowers?: boolean;
}

/** Before caps and rounding. */
export interface Totals {
  readonly score: number;
  readonly ceiling: number;
  readonly coverage: number;
  /** What one point on a dimension of weight 1 adds to the score. */
  readonly unit: number;
}

/**
 * `null` when no dimension counts. History earns nothing: the points that it loses are added to the maximum, so
 * a first night and a quiet second one agree. Where there is only history, as in one category, it counts as usual.
 */
export function totalsOf(items: readonly Weighted[]): Totals | null {
  const isAllHistory = items.every(({ onlyLowers }) => onlyLowers);
  let [earned, judged, unobserved, lost] = [0, 0, 0, 0];
  for (const item of items) {
    const { weight, result } = item;
    if (item.onlyLowers && !isAllHistory) {
      lost += lostToHistory(item);
      continue;
    }
    if (result.state === 'judged') judged += weight;
    if (result.state === 'unobserved') unobserved += weight;
    earned += weight * (result.points ?? 0);
  }
  if (judged + unobserved === 0) return null;
  const maximum = (judged + unobserved) * MAX_POINTS + lost;
  return {
    score: (earned * MAX_SCORE) / maximum,
    ceiling: ((earned + unobserved * MAX_POINTS) * MAX_SCORE) / maximum,
    coverage: judged / (judged + unobserved),
    unit: MAX_SCORE / maximum,
  };
}

/** History that could not be judged costs nothing: the probe that failed has cost its own points already. */
export function lostToHistory({ weight, result }: Weighted): number {
  return result.outcome === undefined ? 0 : weight * (MAX_POINTS - (result.points ?? 0));
}

export function bandOf(score: number): Band {
  return BAND_FLOORS.find(({ from }) => score >= from)?.id ?? 'weak';
}

export function roundTo(value: number, decimals: number): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals;
}
