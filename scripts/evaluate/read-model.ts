import { visitWords, WORD_PLACES } from '../../classifier/effect/second-opinion.js';
import { ParsedTool } from '../../classifier/reading/parsed-tool.js';
import type { LabelledTool } from '../../labeled-sets/labelled-tool.js';
import { publisherOf } from '../../labeled-sets/split.js';

const ROUNDS = 300;
const STEP = 0.5;
const SHRINKAGE = 0.5;
/** A word that fewer publishers use would only memorise their tools. */
const MIN_PUBLISHERS = 3;
const MIN_WEIGHT = 0.1;
const BIAS = '';

/** Fits a logistic regression by full-batch AdaGrad, which involves no chance and no order. */
export function trainReadModel(rows: readonly LabelledTool[]) {
  const examples = examplesOf(rows);
  const weights = new Map<string, number>();
  const squares = new Map<string, number>();
  for (let round = 0; round < ROUNDS; round++) {
    const gradient = new Map(
      [...weights].map(([key, weight]) => [key, key === BIAS ? 0 : SHRINKAGE * weight]),
    );
    for (const { features, reads, share } of examples) {
      let sum = 0;
      for (const [key, value] of features) sum += (weights.get(key) ?? 0) * value;
      const error = share * (1 / (1 + Math.exp(-sum)) - Number(reads));
      for (const [key, value] of features) gradient.set(key, (gradient.get(key) ?? 0) + error * value);
    }
    for (const [key, slope] of gradient) {
      const square = (squares.get(key) ?? 0) + slope ** 2;
      squares.set(key, square);
      weights.set(key, (weights.get(key) ?? 0) - (STEP * slope) / Math.sqrt(square + 1e-9));
    }
  }
  const rounded = (weight = 0) => Number(weight.toFixed(1));
  const kept = [...weights]
    .filter(([, weight]) => Math.abs(weight) >= MIN_WEIGHT)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const ofPlace = (place: string) =>
    Object.fromEntries(
      kept.flatMap(([key, weight]) =>
        key.startsWith(`${place} `) ? [[key.slice(place.length + 1), rounded(weight)]] : [],
      ),
    );
  return {
    bias: rounded(weights.get(BIAS)),
    weights: Object.fromEntries(WORD_PLACES.map((place) => [place, ofPlace(place)])),
  };
}

function examplesOf(rows: readonly LabelledTool[]) {
  const known = rows.filter(({ effect, unsure }) => effect !== 'unknown' && !unsure.includes('effect'));
  const sizes = new Map<string, number>();
  const users = new Map<string, Set<string>>();
  const examples = known.map(({ server, tool, effect }) => {
    const publisher = publisherOf(server);
    const features = new Map([[BIAS, 1]]);
    visitWords(new ParsedTool(tool), (place, stem, share) => {
      const key = `${place} ${stem}`;
      features.set(key, (features.get(key) ?? 0) + share);
    });
    for (const key of features.keys()) users.set(key, (users.get(key) ?? new Set()).add(publisher));
    sizes.set(publisher, (sizes.get(publisher) ?? 0) + 1);
    return { publisher, features, reads: effect === 'read' };
  });
  return examples.map(({ publisher, features, reads }) => ({
    features: [...features].filter(([key]) => (users.get(key)?.size ?? 0) >= MIN_PUBLISHERS),
    reads,
    // A publisher with hundreds of similar tools counts for less a tool.
    share: Math.min(1, Math.sqrt(20 / (sizes.get(publisher) ?? 1))),
  }));
}
