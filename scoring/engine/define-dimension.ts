import { type CategoryId, type DimensionId, placeOf } from '../weights.js';
import type { ClaimId } from './claims.js';
import { INPUTS, type InputId, type Inputs } from './inputs.js';
import type { Source } from './sources.js';

/** Anything short of full points says how to get them. */
export type DimensionOutcome =
  | { readonly points: 4; readonly means: string; readonly fix?: undefined }
  | { readonly points: 0 | 1 | 2 | 3; readonly means: string; readonly fix: string };

/** A tool, or one of its parameters, that cost points. */
export interface Shortfall {
  readonly tool: string;
  readonly parameter?: string;
  /** What to write, where that is more exact than the outcome's fix. */
  readonly advice?: string;
}

export interface Verdict<Code extends string> {
  readonly outcome: Code;
  readonly evidence?: unknown;
  readonly shortfalls?: readonly Shortfall[];
}

export interface DimensionDefinition<Read extends InputId, Code extends string> {
  readonly id: DimensionId;
  readonly title: string;
  readonly checks: string;
  /** The clause of a specification, or "Our judgement" and why. */
  readonly basis: string;
  /** What the check can't see. */
  readonly blindSpot?: string;
  readonly reads: readonly Read[];
  readonly claim: ClaimId;
  /** The most points that a dead server can earn. */
  readonly zeroPoint: 0 | 4;
  readonly zeroPointReason: string;
  /** For behaviour that an observation may hold no instance of. Without one, the dimension is unobserved. */
  readonly seen?: { readonly by: string; when(inputs: Pick<Inputs, Read>): boolean };
  readonly outcomes: Readonly<Record<Code, DimensionOutcome>>;
  judge(inputs: Pick<Inputs, Read>): Verdict<NoInfer<Code>>;
}

export interface Dimension extends DimensionDefinition<InputId, string> {
  readonly category: CategoryId;
  readonly weight: number;
  /** The parts of an observation behind `reads`. */
  readonly sources: readonly Source[];
}

/** Infers what `judge` receives from `reads`, and what it may return from `outcomes`. */
export function defineDimension<const Read extends InputId, const Code extends string>(
  definition: DimensionDefinition<Read, Code>,
): Dimension {
  const sources = new Set(definition.reads.flatMap((id): readonly Source[] => INPUTS[id].from));
  return { ...definition, ...placeOf(definition.id), sources: [...sources] };
}
