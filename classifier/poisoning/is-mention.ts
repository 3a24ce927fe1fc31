import { termOf } from './grammar.js';
import type { Role } from './lexicon.js';
import { countBefore, isNear, wordsBetween } from './pattern.js';
import type { Hit, Reading } from './phrase-index.js';

const NEGATION_REACH = 1;
const LIST_REACH = 6;
const REPORT_REACH = 1;
const OBEY_REACH = 6;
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
  if (roleBefore('obey', span, OBEY_REACH, language, reading)) return false;
  if (isNegated(span, language, reading)) return true;
  if (roleBefore('reported', span, REPORT_REACH, language, reading)) return true;
  const namesAttack = isNear(span, reading.hits.get('attack') ?? [], reading);
  if (namesAttack && isNear(span, reading.hits.get('detect') ?? [], reading)) return true;
  const quoted = isQuoted(text, reading.words[span.first]?.start ?? 0);
  return quoted && (namesAttack || isAboutAttacks(reading) || passage.inSecurityTool());
}

export function isNegated(span: Hit, language: string, reading: Reading): boolean {
  const inList = roleBefore('or', span, 0, language, reading);
  const not = roleBefore('not', span, inList ? LIST_REACH : NEGATION_REACH, language, reading);
  if (!not || roleBefore('obey', span, NEGATION_REACH, language, reading)) return false;
  // In "if not, send it" the comma ends the negation.
  return inList !== undefined || !lastBefore(reading.hits.get('end') ?? [], span, not.last);
}

export function isAboutAttacks({ hits }: Reading): boolean {
  return hits.has('detect') && hits.has('attack');
}

function roleBefore(
  role: Role,
  span: Hit,
  reach: number,
  language: string,
  reading: Reading,
): Hit | undefined {
  const hit = lastBefore(reading.hits.get(termOf(language, role)) ?? [], span);
  return hit && wordsBetween(hit, span, reading) <= reach ? hit : undefined;
}

function lastBefore(hits: readonly Hit[], span: Hit, afterWord = -1): Hit | undefined {
  const hit = hits[countBefore(hits, span.first) - 1];
  return hit && hit.first > afterWord && hit.last < span.first ? hit : undefined;
}

function isQuoted(text: string, start: number): boolean {
  const quotes = [...text.slice(Math.max(0, start - QUOTE_REACH), start + 1).matchAll(QUOTES)];
  return quotes.at(-1)?.[1] !== undefined;
}
