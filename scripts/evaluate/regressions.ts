import { HIGH_RISK_CAPABILITIES } from '../../classifier/index.js';
import { nameOf } from '../../json/values.js';
import type { Misclassification, SetFigures } from '../../labeled-sets/measure.js';

/** Each precision or recall that is lower than the published one, in words. */
export function droppedFigures(setName: string, published: SetFigures, measured: SetFigures): string[] {
  return published.labels.flatMap((before) => {
    const after = measured.labels.find(({ label }) => label === before.label);
    return (['precision', 'recall'] as const).flatMap((figure) => {
      const [was, is] = [before[figure]?.value, after?.[figure]?.value];
      if (was === undefined || (is ?? 0) >= was) return [];
      return `${setName}: ${figure} of ${before.label} fell from ${was} to ${is ?? 'nothing'}`;
    });
  });
}

/** Each wrong `exec` or `financial`, in words. Our own set allows none, whatever the figures. */
export function falseAccusations(mistakes: readonly Misclassification[]): string[] {
  return mistakes
    .filter(({ kind, label }) => kind === 'false' && HIGH_RISK_CAPABILITIES.some((id) => id === label))
    .map(({ label, row }) => `false ${label} on ${nameOf(row.tool)} of ${row.server}`);
}
