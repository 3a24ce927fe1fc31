import { median } from '../../common/median.js';
import type { Latency, Trend } from '../report.js';
import type { Past } from './history-file.js';

export const KEPT = 10;
const COMPARED = 3;
const SLOW_FACTOR = 2;

/** What one run adds to a target's past. */
export interface RunRecord {
  readonly file: string;
  /** `null` for a run of only some contracts, whose rate can't be set beside the others. */
  readonly passRate: number | null;
  /** The times of each tool's healthy calls. A run counts once, by their median. */
  readonly times: ReadonlyMap<string, readonly number[]>;
}

export function withRun(past: Past, { file, passRate, times }: RunRecord): Past {
  const byTool = new Map(past.times.map(({ tool, ms }) => [tool, ms]));
  for (const [tool, calls] of times)
    byTool.set(tool, [...(byTool.get(tool) ?? []), timeOf(calls)].slice(-KEPT));
  const byFile = new Map(past.passRates.map((entry) => [entry.file, entry.rates]));
  if (passRate !== null) byFile.set(file, [...(byFile.get(file) ?? []), passRate].slice(-KEPT));
  return {
    target: past.target,
    times: [...byTool].map(([tool, ms]) => ({ tool, ms })),
    passRates: [...byFile].map(([name, rates]) => ({ file: name, rates })),
  };
}

export function latencyOf({ times }: RunRecord, past: Past | undefined): Latency[] {
  const earlier = new Map(past?.times.map(({ tool, ms }) => [tool, ms.slice(-COMPARED)]));
  return [...times]
    .map(([tool, calls]) => {
      const [ms, prior = []] = [timeOf(calls), earlier.get(tool)];
      const baselineMs = prior.length === COMPARED ? median(prior) : null;
      return { tool, ms, baselineMs, slow: baselineMs !== null && ms > SLOW_FACTOR * baselineMs };
    })
    .sort((one, other) => (one.tool < other.tool ? -1 : 1));
}

export function trendOf({ file, passRate }: RunRecord, past: Past | undefined): Trend | null {
  if (!past || passRate === null) return null;
  const earlier = past.passRates.find((entry) => entry.file === file)?.rates ?? [];
  const last = earlier.at(-1);
  return { earlier, change: last === undefined ? null : passRate - last };
}

function timeOf(calls: readonly number[]): number {
  return Math.round(median(calls) * 10) / 10;
}
