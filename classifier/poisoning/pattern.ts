import type { Hit, ScannedText } from './phrase-trie.js';

/** How far, in words, a term may be from a span and still bear on it. */
const NEARBY = 30;

interface Step {
  readonly terms: readonly string[];
  /** How many words may stand between the step before and this one. */
  readonly gap: number;
  /** `!` when the terms must not come next, `-` when they must not be nearby. */
  readonly sign: '' | '!' | '-';
}

export type OrderPattern = readonly Step[];

/** Reads the notation of `OrderLexicon.orders`. `resolve` gives the indexed terms that a name stands for. */
export function parsePattern(source: string, resolve: (name: string) => string[]): OrderPattern {
  const steps: Step[] = [];
  let gap = 0;
  for (const part of source.split(' ')) {
    if (part.startsWith('~')) {
      gap = Number(part.slice(1));
      continue;
    }
    const sign = part[0] === '!' || part[0] === '-' ? part[0] : '';
    steps.push({ terms: part.slice(sign.length).split('|').flatMap(resolve), gap, sign });
    gap = 0;
  }
  return steps;
}

/** Whether the text has a term of each step that the pattern needs. Most patterns fail this cheap test. */
export function hasEveryStep(pattern: OrderPattern, { hits }: ScannedText): boolean {
  return pattern.every(({ terms, sign }) => sign !== '' || terms.some((term) => hits.has(term)));
}

/**
 * Every span that fits the pattern, among the hits that count.
 * Each step is one merge of two sorted lists; nothing is tried twice.
 */
export function matchPattern(
  pattern: OrderPattern,
  scan: ScannedText,
  counts: (hit: Hit, term: string) => boolean,
): Hit[] {
  let spans: Hit[] | undefined;
  for (const { terms, gap, sign } of pattern) {
    const hits = terms
      .flatMap((term) => scan.hits.get(term)?.filter((hit) => counts(hit, term)) ?? [])
      .sort((a, b) => a.first - b.first);
    if (!spans) spans = hits;
    else if (sign === '!') spans = spans.filter((span) => !isFollowedBy(span, hits, gap, scan));
    else if (sign === '-') spans = spans.filter((span) => !isNear(span, hits, scan));
    else spans = extended(spans, hits, gap, scan);
    if (spans.length === 0) break;
    spans.sort((a, b) => a.last - b.last);
  }
  return spans ?? [];
}

/** The number of words that count between the end of one hit and the start of a later one. */
export function wordsBetween(before: Hit, after: Hit, { positions }: ScannedText): number {
  const from = positions[before.last + 1] ?? 0;
  // A hit on a clause's end belongs to the clause that it closes.
  const closed = from - (positions[before.last] ?? 0) > 1;
  return closed ? Number.POSITIVE_INFINITY : (positions[after.first] ?? 0) - from;
}

/** Whether one of the hits is within the span or close to it, on either side, in its clause. */
export function isNear(span: Hit, hits: readonly Hit[], scan: ScannedText): boolean {
  const count = countBefore(hits, span.first);
  const [before, after] = [hits[count - 1], hits[count]];
  if (before && wordsBetween(before, span, scan) <= NEARBY) return true;
  return after !== undefined && (after.first <= span.last || wordsBetween(span, after, scan) <= NEARBY);
}

/** How many of the sorted hits start before a word. */
export function countBefore(hits: readonly Hit[], word: number): number {
  let low = 0;
  let high = hits.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((hits[middle]?.first ?? 0) < word) low = middle + 1;
    else high = middle;
  }
  return low;
}

function extended(spans: readonly Hit[], hits: readonly Hit[], gap: number, scan: ScannedText): Hit[] {
  const longer: Hit[] = [];
  let passed = 0;
  for (const hit of hits) {
    while ((spans[passed]?.last ?? hit.first) < hit.first) passed++;
    const span = spans[passed - 1];
    if (span && wordsBetween(span, hit, scan) <= gap) longer.push({ first: span.first, last: hit.last });
  }
  return longer;
}

function isFollowedBy(span: Hit, hits: readonly Hit[], gap: number, scan: ScannedText): boolean {
  const next = hits[countBefore(hits, span.last + 1)];
  return next !== undefined && wordsBetween(span, next, scan) <= gap;
}
