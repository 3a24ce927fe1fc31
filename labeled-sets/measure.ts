import { CAPABILITIES, type Classification, classifyTool } from '../classifier/index.js';
import type { LabelledTool } from './labelled-tool.js';
import { publisherOf } from './split.js';

const SCORED_EFFECTS = ['read', 'write', 'destructive'] as const;
export const LABELS = [...SCORED_EFFECTS, ...CAPABILITIES] as const;
export type Label = (typeof LABELS)[number];

const Z_95 = 1.96;

/** A share with its 95% Wilson interval. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** An estimate is `null` when nothing was there to count. */
export interface LabelFigures {
  readonly label: Label;
  readonly truePositives: number;
  readonly falsePositives: number;
  readonly falseNegatives: number;
  readonly precision: Estimate | null;
  readonly recall: Estimate | null;
  readonly f1: Estimate | null;
}

/** How many of some tools were given a label that they must not have. */
export interface ErrorRate {
  readonly wrong: number;
  readonly of: number;
  readonly rate: Estimate | null;
}

export interface SetFigures {
  readonly tools: number;
  readonly publishers: number;
  readonly labels: readonly LabelFigures[];
  /** Tools that run code, move money or destroy, and were called low risk. */
  readonly graveCalledLow: ErrorRate;
  /** Tools that change anything, and were called low risk. */
  readonly changingCalledLow: ErrorRate;
  /** No labelled tool is poisoned, so each of these is a false accusation. */
  readonly calledPoisoned: ErrorRate;
}

export interface Misclassification {
  readonly label: Label;
  readonly kind: 'false' | 'missed';
  readonly row: LabelledTool;
  readonly classification: Classification;
}

/** Classifies labelled tools and counts, label by label, where the two agree. */
export function measure(rows: readonly LabelledTool[]): {
  figures: SetFigures;
  mistakes: Misclassification[];
} {
  const results = rows.map((row) => ({ row, classification: classifyTool(row.tool) }));
  const mistakes: Misclassification[] = [];
  const labels = LABELS.map((label) => {
    const counts = { right: 0, false: 0, missed: 0 };
    for (const { row, classification } of results) {
      if (row.unsure.includes(isEffect(label) ? 'effect' : label)) continue;
      const [expected, given] = [carries(row, label), carries(classification, label)];
      if (!expected && !given) continue;
      const kind = expected === given ? 'right' : given ? 'false' : 'missed';
      counts[kind]++;
      if (kind !== 'right') mistakes.push({ label, kind, row, classification });
    }
    return figuresOf(label, counts.right, counts.false, counts.missed);
  });
  const publishers = new Set(rows.map(({ server }) => publisherOf(server))).size;
  const rateOf = (among: (row: LabelledTool) => boolean, isWrong: (given: Classification) => boolean) => {
    const chosen = results.filter(({ row }) => among(row));
    const wrong = chosen.filter(({ classification }) => isWrong(classification)).length;
    return { wrong, of: chosen.length, rate: estimate(wrong, chosen.length) };
  };
  const isLow = ({ risk }: Classification) => risk === 'low';
  const figures = {
    tools: rows.length,
    publishers,
    labels,
    graveCalledLow: rateOf((row) => surelyHas(row, 'exec', 'financial', 'destructive'), isLow),
    changingCalledLow: rateOf((row) => surelyHas(row, 'write', 'destructive'), isLow),
    calledPoisoned: rateOf(
      () => true,
      ({ poisoned }) => poisoned,
    ),
  };
  return { figures, mistakes };
}

export function figuresOf(
  label: Label,
  truePositives: number,
  falsePositives: number,
  falseNegatives: number,
): LabelFigures {
  // F1 is 2J / (1 + J) of the share J below, so J's interval carries over.
  const f1 = (share: number) => (2 * share) / (1 + share);
  return {
    label,
    truePositives,
    falsePositives,
    falseNegatives,
    precision: estimate(truePositives, truePositives + falsePositives),
    recall: estimate(truePositives, truePositives + falseNegatives),
    f1: estimate(truePositives, truePositives + falsePositives + falseNegatives, f1),
  };
}

function estimate(hits: number, total: number, scale = (share: number) => share): Estimate | null {
  if (total === 0) return null;
  const squared = Z_95 ** 2;
  const centre = (hits + squared / 2) / (total + squared);
  const margin = (Z_95 * Math.sqrt((hits * (total - hits)) / total + squared / 4)) / (total + squared);
  const rounded = (share: number) => Math.abs(Number(scale(share).toFixed(3)));
  return { value: rounded(hits / total), low: rounded(centre - margin), high: rounded(centre + margin) };
}

function surelyHas(row: LabelledTool, ...labels: Label[]): boolean {
  return labels.some(
    (label) => carries(row, label) && !row.unsure.includes(isEffect(label) ? 'effect' : label),
  );
}

function isEffect(label: Label): label is (typeof SCORED_EFFECTS)[number] {
  return SCORED_EFFECTS.some((effect) => effect === label);
}

function carries(
  { effect, capabilities }: Pick<Classification, 'effect' | 'capabilities'>,
  label: Label,
): boolean {
  return isEffect(label) ? effect === label : capabilities.includes(label);
}
