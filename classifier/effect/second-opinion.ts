import type { ParsedTool } from '../reading/parsed-tool.js';
import type { Span } from '../reading/span.js';
import model from './read-weights.json' with { type: 'json' };

/** Past its opening, a description is mostly advice and examples. */
const DESCRIPTION_WORDS = 50;
const MAX_PARAMETERS = 20;

export const WORD_PLACES = ['name', 'opening', 'description', 'parameter'] as const;
export type WordPlace = (typeof WORD_PLACES)[number];

type WordVisitor = (place: WordPlace, stem: string, share: number) => void;

let weights: Record<WordPlace, Map<string, number>> | undefined;

/** Calls `visit` with each word that the model weighs, and with the share of its place that the word has. */
export function visitWords(tool: ParsedTool, visit: WordVisitor): void {
  const [first] = tool.description.sentences;
  const described = Math.min(first?.passage.words.length ?? 0, DESCRIPTION_WORDS);
  const parameters = tool.inputs.slice(0, MAX_PARAMETERS);
  visitSpan(visit, 'name', tool.name, tool.name.length, 1);
  visitSpan(visit, 'opening', tool.lead[0]?.verb ?? first, 1, 1);
  visitSpan(visit, 'description', first, DESCRIPTION_WORDS, 2 / Math.sqrt(described));
  for (const { name } of parameters)
    visitSpan(visit, 'parameter', name, name.length, 1 / Math.sqrt(parameters.length));
}

/** It reads on past the span's end, up to the limit. */
function visitSpan(
  visit: WordVisitor,
  place: WordPlace,
  span: Span | undefined,
  limit: number,
  share: number,
): void {
  for (const word of span?.passage.words.slice(span.from, span.from + limit) ?? []) {
    // In a name, "updates" is a noun and "update" mostly a verb.
    const isPlural = place === 'name' && word.form === 's';
    if (word.kind !== 'mark') visit(place, isPlural ? word.text : word.stem, share);
  }
}

/**
 * How likely it is, from 0 to 1, that a tool only reads, by a linear model on its words. It can only withhold
 * `read`, and never gives a label. `npm run train` rebuilds its weights.
 */
export function chanceOfReading(tool: ParsedTool): number {
  weights ??= Object.fromEntries(
    WORD_PLACES.map((place) => [place, new Map(Object.entries(model.weights[place]))]),
  ) as Record<WordPlace, Map<string, number>>;
  const known = weights;
  let sum = model.bias;
  visitWords(tool, (place, stem, share) => {
    sum += (known[place].get(stem) ?? 0) * share;
  });
  return 1 / (1 + Math.exp(-sum));
}
