import agreement from '../../../labeled-sets/agreement.json' with { type: 'json' };
import {
  CONFIDENCE,
  type Estimate,
  type Label,
  type LabelFigures,
  PUBLISHED_EVALUATION,
} from '../../../labeled-sets/published.js';
import { figure, percent } from '../../../src/common/text/wording.js';
import { page, table } from '../markdown.js';

const MEASURES = { precision: 'precision', recall: 'recall', f1: 'F1' } as const;
type Measure = keyof typeof MEASURES;

const TARGETS: Readonly<Partial<Record<Label, Partial<Record<Measure, number>>>>> = {
  read: { precision: 0.98, recall: 0.9 },
  destructive: { f1: 0.95 },
  exec: { precision: 0.95, recall: 0.9 },
  financial: { precision: 0.95, recall: 0.9 },
  metered: { precision: 0.95, recall: 0.85 },
  messaging: { f1: 0.87 },
  network: { f1: 0.87 },
  filesystem: { f1: 0.87 },
  secrets: { f1: 0.87 },
};

const { heldOut } = PUBLISHED_EVALUATION;

const ERRORS = [
  ['Tools that run code, move money or destroy, called low risk', heldOut.graveCalledLow, 1 / 400],
  ['Tools that change anything, called low risk', heldOut.changingCalledLow, 1 / 200],
  ['Honest tools called poisoned', heldOut.calledPoisoned, 0],
] as const;

const verdict = (isMet: boolean) => (isMet ? 'met' : 'missed');

function withInterval(estimate: Estimate | null): string {
  if (!estimate) return 'no examples';
  // Rounded down, so that a range with mistakes in it never reads as 1.00 to 1.00.
  const low = Math.floor(Math.round(estimate.low * 1000) / 10) / 100;
  return `${estimate.value.toFixed(2)} (${low.toFixed(2)}–${estimate.high.toFixed(2)})`;
}

function targetOf(figures: LabelFigures): string {
  const targets = Object.entries(TARGETS[figures.label] ?? {}) as [Measure, number][];
  if (targets.length === 0) return 'none';
  const wanted = targets.map(([measure, least]) => `${MEASURES[measure]} ${least.toFixed(2)}`);
  const isMet = targets.every(([measure, least]) => (figures[measure]?.value ?? 0) >= least);
  return `${wanted.join(', ')}: ${verdict(isMet)}`;
}

export const ACCURACY_PAGE = page(
  'Measured accuracy',
  '## Labels',
  `These figures come from \`npm run evaluate\`, on ${figure(heldOut.tools)} real tools of ${heldOut.publishers} held-out publishers. ` +
    `The ranges are ${percent(CONFIDENCE)} intervals. [Labels](labels.md#accuracy) explains the method.`,
  table(
    ['Label', 'Tools', 'Precision', 'Recall', 'F1', 'Target'],
    heldOut.labels.map((figures) => [
      `\`${figures.label}\``,
      figure(figures.truePositives + figures.falseNegatives),
      ...[figures.precision, figures.recall, figures.f1].map(withInterval),
      targetOf(figures),
    ]),
  ),
  table(
    ['Error', 'Count', 'Target'],
    ERRORS.map(([title, { wrong, of }, most]) => [
      title,
      `${wrong} of ${figure(of)}`,
      `${most === 0 ? 'none' : `at most 1 in ${Math.round(1 / most)}`}: ${verdict(wrong <= most * of)}`,
    ]),
  ),
  '## Scores',
  'A language model rated real tool lists from 1 to 10, and `npm run agreement` compares the scores with those ratings. ' +
    'The figures are Spearman correlations, where 1 means the same order and 0 means no relation.',
  table(
    ['Lists', 'Count', 'The `tools` category', 'The whole score', 'Rated low, yet `strong`'],
    Object.entries({ 'Held out': agreement.heldOut, 'Used for tuning': agreement.development }).map(
      ([title, set]) => [
        title,
        figure(set.lists),
        set.toolsCategory.toFixed(2),
        set.score.toFixed(2),
        `${set.lowRatedStrong} of ${set.lowRated}`,
      ],
    ),
  ),
);
