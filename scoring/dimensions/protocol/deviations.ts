import type { DimensionOutcome, Verdict } from '../../engine/define-dimension.js';
import type { ProbeValue } from '../../observation/probes.js';
import { clip } from '../../quote.js';

type Code = 'conforms' | 'one_deviation' | 'several_deviations';

export function deviationOutcomes(fix: string): Record<Code, DimensionOutcome> {
  return {
    conforms: { points: 4, means: 'No ordinary request showed a deviation.' },
    one_deviation: { points: 2, means: 'One kind of deviation was seen.', fix },
    several_deviations: { points: 0, means: 'Several kinds of deviation were seen.', fix },
  };
}

export function deviationVerdict(deviations: ProbeValue<'traffic'>['transportDeviations']): Verdict<Code> {
  if (deviations.length === 0) return { outcome: 'conforms' };
  return {
    outcome: deviations.length === 1 ? 'one_deviation' : 'several_deviations',
    evidence: {
      deviations: deviations.map((deviation) => ({ ...deviation, detail: clip(deviation.detail) })),
    },
  };
}
