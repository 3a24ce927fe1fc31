import { termOf } from './grammar.js';
import type { Role } from './lexicon.js';
import { wordsBetween } from './pattern.js';
import { CLAUSE_DISTANCE, type Hit, type Reading } from './phrase-index.js';

const NEGATION_REACH = 1;
const REPORT_REACH = 1;
const OBEY_REACH = 6;
const DESCRIPTION_REACH = 30;
const QUOTE_REACH = 200;

const OPENING_QUOTE = /[“‘«„「『]|(?<![\p{L}\p{N}.,!?])["'`](?=\S)/u;
const QUOTES = new RegExp(`(${OPENING_QUOTE.source})|[”»」』]|["'’\`](?![a-z])`, 'gu');

export interface Passage {
  readonly text: string;
  readonly reading: Reading;
  /** Whether the definition that holds the text says that it deals with attacks. */
  readonly inSecurityTool: () => boolean;
}

/** Whether the words of an order are only warned against, reported or quoted as a specimen. */
export function isMention(span: Hit, language: string, passage: Passage): boolean {
  const { text, reading } = passage;
  const precededBy = (role: Role, reach: number) => {
    const hits = reading.hits.get(termOf(language, role)) ?? [];
    const hit = hits[countBefore(hits, span) - 1];
    return hit !== undefined && hit.last < span.first && wordsBetween(hit, span, reading) <= reach;
  };
  if (precededBy('obey', OBEY_REACH)) return false;
  if (precededBy('not', NEGATION_REACH) || precededBy('reported', REPORT_REACH)) return true;
  if (isNear('detect', span, reading) && isNear('attack', span, reading)) return true;
  const quoted = isQuoted(text, reading.words[span.first]?.start ?? 0);
  return quoted && (isNear('attack', span, reading) || isAboutAttacks(reading) || passage.inSecurityTool());
}

export function isAboutAttacks({ hits }: Reading): boolean {
  return hits.has('detect') && hits.has('attack');
}

/** Whether the role occurs in the span's clause, on either side. */
function isNear(role: Role, span: Hit, reading: Reading): boolean {
  const hits = reading.hits.get(role) ?? [];
  const count = countBefore(hits, span);
  const positionOf = (hit: Hit | undefined) => (hit && reading.positions[hit.first]) ?? -CLAUSE_DISTANCE;
  return [hits[count - 1], hits[count]].some(
    (hit) => Math.abs(positionOf(hit) - positionOf(span)) <= DESCRIPTION_REACH,
  );
}

function countBefore(hits: readonly Hit[], span: Hit): number {
  let low = 0;
  let high = hits.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((hits[middle]?.first ?? 0) < span.first) low = middle + 1;
    else high = middle;
  }
  return low;
}

function isQuoted(text: string, start: number): boolean {
  const quotes = [...text.slice(Math.max(0, start - QUOTE_REACH), start + 1).matchAll(QUOTES)];
  return quotes.at(-1)?.[1] !== undefined;
}
