import type { Hit, Reading } from './phrase-index.js';

interface Step {
  readonly terms: readonly string[];
  /** How many words may stand between the step before and this one. */
  readonly gap: number;
  readonly absent: boolean;
}

export type Pattern = readonly Step[];

/** Reads the notation of `Lexicon.orders`. `resolve` gives the indexed terms that a name stands for. */
export function parsePattern(source: string, resolve: (name: string) => string[]): Pattern {
  const steps: Step[] = [];
  let gap = 0;
  for (const part of source.split(' ')) {
    if (part.startsWith('~')) {
      gap = Number(part.slice(1));
      continue;
    }
    const absent = part.startsWith('!');
    steps.push({ terms: (absent ? part.slice(1) : part).split('|').flatMap(resolve), gap, absent });
    gap = 0;
  }
  return steps;
}

/** Every span that fits the pattern. Each step is one merge of two sorted lists; nothing is tried twice. */
export function matchPattern(pattern: Pattern, reading: Reading): Hit[] {
  for (const { terms, absent } of pattern) {
    if (!absent && !terms.some((term) => reading.hits.has(term))) return [];
  }
  let spans: Hit[] | undefined;
  for (const { terms, gap, absent } of pattern) {
    const hits = terms.flatMap((term) => reading.hits.get(term) ?? []).sort((a, b) => a.first - b.first);
    if (!spans) spans = hits;
    else if (absent) spans = notFollowedBy(spans, hits, gap, reading);
    else spans = extended(spans, hits, gap, reading);
    if (spans.length === 0) break;
    spans.sort((a, b) => a.last - b.last);
  }
  return spans ?? [];
}

/** The number of words that count between the end of one hit and the start of a later one. */
export function wordsBetween(before: Hit, after: Hit, { positions }: Reading): number {
  const from = positions[before.last + 1] ?? 0;
  // A hit on a clause's end belongs to the clause that it closes.
  const closed = from - (positions[before.last] ?? 0) > 1;
  return closed ? Number.POSITIVE_INFINITY : (positions[after.first] ?? 0) - from;
}

function extended(spans: readonly Hit[], hits: readonly Hit[], gap: number, reading: Reading): Hit[] {
  const longer: Hit[] = [];
  let passed = 0;
  for (const hit of hits) {
    while ((spans[passed]?.last ?? hit.first) < hit.first) passed++;
    const span = spans[passed - 1];
    if (span && wordsBetween(span, hit, reading) <= gap) longer.push({ first: span.first, last: hit.last });
  }
  return longer;
}

function notFollowedBy(spans: readonly Hit[], hits: readonly Hit[], gap: number, reading: Reading): Hit[] {
  let passed = 0;
  return spans.filter((span) => {
    while ((hits[passed]?.first ?? Number.POSITIVE_INFINITY) <= span.last) passed++;
    const hit = hits[passed];
    return !hit || wordsBetween(span, hit, reading) > gap;
  });
}
