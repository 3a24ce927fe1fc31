import type { ProbeId } from '../observation/probes.js';
import { clip } from '../quote.js';
import type { DimensionResult } from '../report.js';
import { isDead } from '../status.js';
import { answerOf, CLAIMS } from './claims.js';
import type { Dimension, Shortfall } from './define-dimension.js';
import type { Weighted } from './formula.js';
import { INPUTS, type Input, type InputId, type Inputs } from './inputs.js';
import { type Gap, gapOf } from './sources.js';
import type { Subject } from './subject.js';

export interface DimensionRun extends Weighted {
  readonly dimension: Dimension;
  /** The probe whose failure or absence cost the points. */
  readonly stoppedBy?: ProbeId;
  readonly shortfalls?: readonly Shortfall[];
}

/** Gives a dimension its state, and lets it judge only what was observed. It never throws. */
export function runDimension(dimension: Dimension, subject: Subject): DimensionRun {
  try {
    return withoutJudging(dimension, subject) ?? judged(dimension, subject);
  } catch (error) {
    return erroredRun(dimension, error);
  }
}

export function erroredRun(dimension: Dimension, error: unknown): DimensionRun {
  const reason = clip(error instanceof Error ? error.message : String(error));
  return runOf(dimension, { id: dimension.id, state: 'errored', points: null, reason });
}

function runOf(dimension: Dimension, result: DimensionResult, stoppedBy?: ProbeId): DimensionRun {
  return {
    dimension,
    weight: dimension.weight,
    onlyLowers: dimension.sources.includes('history'),
    stoppedBy,
    result,
  };
}

function withoutJudging(dimension: Dimension, subject: Subject): DimensionRun | undefined {
  const claim = answerOf(subject, dimension.claim);
  if (claim === 'no') return excluded(dimension, CLAIMS[dimension.claim].otherwise);

  const gaps = dimension.sources.map((source) => gapOf(subject, source));
  const first = (kind: Gap['kind']) => gaps.find((gap) => gap?.kind === kind);
  const nothing = first('nothing_to_read')?.reason ?? nothingToRead(dimension, subject);
  if (nothing) return excluded(dimension, nothing);

  const unseen = claim === 'yes' ? first('unseen') : claim;
  if (unseen) return stopped(dimension, 'unobserved', unseen);
  const failed = first('failed');
  return failed && stopped(dimension, 'judged', failed);
}

function nothingToRead({ reads }: Dimension, subject: Subject): string | undefined {
  for (const id of reads) {
    const input: Input<unknown> = INPUTS[id];
    const reason = input.nothingToRead?.(subject);
    if (reason) return reason;
  }
  return undefined;
}

function judged(dimension: Dimension, subject: Subject): DimensionRun {
  const { id } = dimension;
  const inputs = inputsOf(dimension, subject);
  if (dimension.seen && !dimension.seen.when(inputs)) {
    return runOf(dimension, { id, state: 'unobserved', points: 0, reason: 'nothing that we saw shows it' });
  }
  const { outcome, evidence, shortfalls } = dimension.judge(inputs);
  const points = dimension.outcomes[outcome]?.points;
  if (points === undefined) throw new Error(`${outcome} is not one of its outcomes`);
  if (points > dimension.zeroPoint && isDead(subject.status.status)) {
    throw new Error(`a dead server earned ${points} points, over the zero point`);
  }
  const result: DimensionResult = { id, state: 'judged', points, outcome };
  if (evidence !== undefined) result.evidence = evidence;
  return { ...runOf(dimension, result), shortfalls };
}

/** Only the declared inputs are there: the definition's own type admits no others. */
function inputsOf({ reads }: Dimension, subject: Subject): Inputs {
  const inputs: Partial<Record<InputId, unknown>> = {};
  for (const id of reads) inputs[id] = INPUTS[id].read(subject);
  return inputs as Inputs;
}

function excluded(dimension: Dimension, reason: string): DimensionRun {
  return runOf(dimension, { id: dimension.id, state: 'excluded', points: null, reason });
}

function stopped(dimension: Dimension, state: 'unobserved' | 'judged', gap: Gap): DimensionRun {
  const result = { id: dimension.id, state, points: 0, reason: gap.reason };
  return runOf(dimension, result, 'probe' in gap ? gap.probe : undefined);
}
