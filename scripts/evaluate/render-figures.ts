import { explainEvidence } from '../../classifier/index.js';
import type { ErrorRate, Estimate, Misclassification, SetFigures } from '../../labeled-sets/measure.js';
import type { Style } from '../../src/cli/context.js';
import { table } from '../../src/cli/terminal/layout.js';
import { visibleLine } from '../../src/common/text/visible-text.js';
import { counted } from '../../src/common/text/wording.js';

export function renderFigures(title: string, figures: SetFigures, style: Style): string {
  const rows = figures.labels.map(({ label, truePositives, falsePositives, falseNegatives, ...shares }) => [
    label,
    ...[truePositives, falsePositives, falseNegatives].map(String),
    ...[shares.precision, shares.recall, shares.f1].map(withInterval),
  ]);
  const header = ['label', 'right', 'false', 'missed', 'precision', 'recall', 'F1'];
  const size = `${counted(figures.tools, 'model-labelled tool')} of ${counted(figures.publishers, 'publisher')}`;
  const share = ({ wrong, of }: ErrorRate) => `${wrong} of ${of}`;
  const errors = `Called low risk: ${share(figures.graveCalledLow)} grave tools, ${share(figures.changingCalledLow)} that change anything. Called poisoned: ${share(figures.calledPoisoned)}.`;
  return `${style.colors.bold(title)}: ${size}, with 95% intervals\n${table(rows, style, { header, indent: '  ', alignRight: [1, 2, 3] })}\n  ${errors}`;
}

export function renderMistakes(mistakes: readonly Misclassification[]): string {
  return mistakes.map((mistake) => `  ${visibleLine(describe(mistake), 240)}`).join('\n');
}

function describe({ kind, label, row, classification }: Misclassification): string {
  const { name, effect, evidence } = classification;
  const cause = evidence.find((item) => item.label === label);
  const instead = label === row.effect ? `called ${effect}` : 'no rule fired';
  return `${kind} ${label}: ${row.server} ${name}: ${cause ? explainEvidence(cause) : instead}`;
}

function withInterval(estimate: Estimate | null): string {
  return estimate
    ? `${estimate.value.toFixed(3)} (${estimate.low.toFixed(2)}–${estimate.high.toFixed(2)})`
    : '–';
}
