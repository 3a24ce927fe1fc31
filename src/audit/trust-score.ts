import { bandOf } from '../../scoring/engine/formula.js';
import { median } from '../common/median.js';
import { DEFAULT_TIMEOUT_MS } from '../net/index.js';
import type { AuditedBehaviour } from './behaviour.js';
import type { RequestRecord } from './gather.js';
import { type AuditProbe, FAILURE_MODES, type ScoreParts, type TrustScore } from './types.js';

/** In per cent. */
export const WEIGHTS = { passRate: 50, latency: 30, spread: 20 } as const;
export const LATENCY_STEPS = [
  { upToMs: 500, points: 100 },
  { upToMs: 1_000, points: 90 },
  { upToMs: 2_000, points: 75 },
  { upToMs: 4_000, points: 50 },
  { upToMs: 8_000, points: 25 },
] as const;
/** By the number of failure modes. */
export const SPREAD_POINTS = [100, 100, 80, 60, 40, 20] as const;
/** A server that never gives a result is quick and fails in one way only, so the sum would be too high. */
export const NO_RESULT_CAP = 49;

export function trustScore(probes: readonly AuditProbe[], records: readonly RequestRecord[]): TrustScore {
  const parts = { passRate: passRateOf(probes), latency: latencyOf(records), spread: spreadOf(probes) };
  const sum =
    parts.passRate.points * WEIGHTS.passRate +
    parts.latency.points * WEIGHTS.latency +
    parts.spread.points * WEIGHTS.spread;
  const capReason = capReasonOf(repliesTo('valid', records));
  const cap = capReason ? NO_RESULT_CAP : null;
  const score = Math.min(Math.round(sum / 100), cap ?? 100);
  return { trustScore: score, band: bandOf(score), parts, cap, ...(capReason && { capReason }) };
}

function passRateOf(probes: readonly AuditProbe[]): ScoreParts['passRate'] {
  const passed = probes.filter(({ status }) => status === 'passed').length;
  return { passed, of: probes.length, points: (100 * passed) / probes.length };
}

/** Of the valid calls, which are what an agent waits for. Refusals of bad requests are quick anywhere. */
function latencyOf(records: readonly RequestRecord[]): ScoreParts['latency'] {
  const calls = repliesTo('valid', records).filter(({ kind }) => kind !== 'unseen');
  const timed = calls.length > 0 ? calls : repliesTo('list', records);
  const medianMs = Math.round(median(timed.map(waitOf)));
  return { medianMs, points: LATENCY_STEPS.find(({ upToMs }) => medianMs <= upToMs)?.points ?? 0 };
}

/** An answer that never came is not made quick by a short `--timeout`, or by a crash. */
function waitOf({ kind, elapsedMs }: AuditedBehaviour): number {
  return kind === 'timeout' || kind === 'crash' ? Math.max(elapsedMs, DEFAULT_TIMEOUT_MS) : elapsedMs;
}

function spreadOf(probes: readonly AuditProbe[]): ScoreParts['spread'] {
  const failed = probes.filter(({ status }) => status === 'failed');
  const failureModes = FAILURE_MODES.filter((mode) => failed.some((probe) => probe.mode === mode));
  return { failureModes, points: SPREAD_POINTS[failureModes.length] ?? 0 };
}

/** One call that gave something lifts the cap. A call that was gated or throttled shows nothing either way. */
function capReasonOf(replies: readonly AuditedBehaviour[]): TrustScore['capReason'] {
  if (replies.every(({ kind }) => kind === 'unseen')) return undefined;
  const successes = replies.filter((reply) => reply.kind === 'success');
  if (successes.length === 0) return 'all_failed';
  return successes.every(({ substance }) => substance === 'null' || substance === 'empty')
    ? 'all_empty'
    : undefined;
}

function repliesTo(kind: RequestRecord['kind'], records: readonly RequestRecord[]): AuditedBehaviour[] {
  return records.filter((record) => record.kind === kind).map(({ reply }) => reply);
}
