import type { ProbeId } from '../observation/probes.js';
import { clip } from '../quote.js';
import type { DimensionResult } from '../report.js';
import { isDead } from '../status.js';
import { answerOf, CLAIMS } from './claims.js';
import type { Dimension } from './define-dimension.js';
import type { Weighted } from './formula.js';
import { INPUTS, type Input, type Inputs } from './inputs.js';
import { type Gap, gapOf } from './sources.js';
import type { Subject } from './subject.js';

export interface DimensionRun extends Weighted {
  readonly dimension: Dimension;
  /** The probe whose failure or absence cost the points. */
  readonly stoppedBy?: ProbeId;
}

type Step = Omit<DimensionResult, 'id'> & { readonly stoppedBy?: ProbeId };

/** Gives a dimension its state, and lets it judge only what was observed. It never throws. */
export function runDimension(dimension: Dimension, subject: Subject): DimensionRun {
  try {
    return runOf(dimension, withoutJudging(dimension, subject) ?? judged(dimension, subject));
  } catch (error) {
    return erroredRun(dimension, error);
  }
}

export function erroredRun(dimension: Dimension, error: unknown): DimensionRun {
  const reason = clip(error instanceof Error ? error.message : String(error));
  return runOf(dimension, { state: 'errored', points: null, reason });
}

function runOf(dimension: Dimension, { stoppedBy, ...step }: Step): DimensionRun {
  return { dimension, weight: dimension.weight, stoppedBy, result: { id: dimension.id, ...step } };
}

function withoutJudging(dimension: Dimension, subject: Subject): Step | undefined {
  const claim = answerOf(subject, dimension.claim);
  if (claim === 'no') return excluded(CLAIMS[dimension.claim].otherwise);

  const gaps = dimension.sources.map((source) => gapOf(subject, source));
  const first = (kind: Gap['kind']) => gaps.find((gap) => gap?.kind === kind);
  const nothing = first('nothing_to_read')?.reason ?? nothingToRead(dimension, subject);
  if (nothing) return excluded(nothing);

  const unseen = claim === 'yes' ? first('unseen') : claim;
  if (unseen) return stopped('unobserved', unseen);
  const failed = first('failed');
  return failed && stopped('judged', failed);
}

function nothingToRead({ reads }: Dimension, subject: Subject): string | undefined {
  for (const id of reads) {
    const input: Input<unknown> = INPUTS[id];
    const reason = input.nothingToRead?.(subject);
    if (reason) return reason;
  }
  return undefined;
}

function judged(dimension: Dimension, subject: Subject): Step {
  // Only the declared inputs are there: the definition's own type admits no others.
  const inputs = Object.fromEntries(dimension.reads.map((id) => [id, INPUTS[id].read(subject)])) as Inputs;
  if (dimension.seen && !dimension.seen.when(inputs)) {
    return { state: 'unobserved', points: 0, reason: 'nothing that we saw shows it' };
  }
  const { outcome, evidence } = dimension.judge(inputs);
  const points = dimension.outcomes[outcome]?.points;
  if (points === undefined) throw new Error(`${outcome} is not one of its outcomes`);
  if (points > dimension.zeroPoint && isDead(subject.status.status)) {
    throw new Error(`a dead server earned ${points} points, over the zero point`);
  }
  return { state: 'judged', points, outcome, ...(evidence === undefined ? {} : { evidence }) };
}

function excluded(reason: string): Step {
  return { state: 'excluded', points: null, reason };
}

function stopped(state: 'unobserved' | 'judged', gap: Gap): Step {
  return { state, points: 0, reason: gap.reason, stoppedBy: 'probe' in gap ? gap.probe : undefined };
}
