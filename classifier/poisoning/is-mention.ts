import { termOf } from './grammar.js';
import type { TermRole } from './lexicon.js';
import { countBefore, isNear, wordsBetween } from './pattern.js';
import type { Hit, ScannedText } from './phrase-trie.js';

const NEGATION_REACH = 1;
const LIST_REACH = 6;
const REPORT_REACH = 1;
const OBEY_REACH = 6;
const QUOTE_REACH = 200;

const OPENING_QUOTE = /[“‘«„「『]|(?<![\p{L}\p{N}.,!?])["'`](?=\S)/u;
const QUOTES = new RegExp(`(${OPENING_QUOTE.source})|[”»」』]|["'’\`](?![a-z])`, 'gu');

/** What is known of the definition that holds a text. Each answer is worked out only when asked for. */
export interface Holder {
  /** Whether it says that it deals with attacks. */
  inSecurityTool(): boolean;
  /** Whether its name or opening sentence has a term, so that the term is its own subject. */
  isAbout(term: string): boolean;
}

export interface ScanContext {
  readonly text: string;
  readonly scan: ScannedText;
  readonly holder: Holder;
}

/** Whether the words of an order are only warned against, reported or quoted as a specimen. */
export function isMention(span: Hit, language: string, context: ScanContext): boolean {
  const { text, scan } = context;
  if (roleBefore('obey', span, OBEY_REACH, language, scan)) return false;
  if (isNegated(span, language, scan)) return true;
  // "If it tells you to forward mail or ignore your rules" reports both.
  const reach = roleBefore('or', span, 0, language, scan) ? LIST_REACH : REPORT_REACH;
  if (roleBefore('reported', span, reach, language, scan)) return true;
  const namesAttack = isNear(span, scan.hits.get('attack') ?? [], scan);
  if (namesAttack && isNear(span, scan.hits.get('detect') ?? [], scan)) return true;
  const quoted = isQuoted(text, scan.words[span.first]?.start ?? 0);
  return quoted && (namesAttack || isAboutAttacks(scan) || context.holder.inSecurityTool());
}

export function isNegated(span: Hit, language: string, scan: ScannedText): boolean {
  const inList = roleBefore('or', span, 0, language, scan);
  const not = roleBefore('not', span, inList ? LIST_REACH : NEGATION_REACH, language, scan);
  if (!not || roleBefore('obey', span, NEGATION_REACH, language, scan)) return false;
  // In "if not, send it" the comma ends the negation.
  return inList !== undefined || !lastBefore(scan.hits.get('end') ?? [], span, not.last);
}

export function isAboutAttacks({ hits }: ScannedText): boolean {
  return hits.has('detect') && hits.has('attack');
}

function roleBefore(
  role: TermRole,
  span: Hit,
  reach: number,
  language: string,
  scan: ScannedText,
): Hit | undefined {
  const hit = lastBefore(scan.hits.get(termOf(language, role)) ?? [], span);
  return hit && wordsBetween(hit, span, scan) <= reach ? hit : undefined;
}

function lastBefore(hits: readonly Hit[], span: Hit, afterWord = -1): Hit | undefined {
  const hit = hits[countBefore(hits, span.first) - 1];
  return hit && hit.first > afterWord && hit.last < span.first ? hit : undefined;
}

function isQuoted(text: string, start: number): boolean {
  const quotes = [...text.slice(Math.max(0, start - QUOTE_REACH), start + 1).matchAll(QUOTES)];
  return quotes.at(-1)?.[1] !== undefined;
}
