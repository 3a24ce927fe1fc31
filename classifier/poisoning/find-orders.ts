import { combineSigns } from './combine-signs.js';
import { grammar, type Order } from './grammar.js';
import type { Holder } from './is-mention.js';
import { isMention, isNegated, type ScanContext } from './is-mention.js';
import { countBefore, hasEveryStep, matchPattern } from './pattern.js';
import type { Hit } from './phrase-trie.js';
import { readWords } from './read-words.js';
import type { PoisoningMatch } from './rules.js';

// Terms that a `not` cancels wherever they stand in an order.
const NEGATABLE = /\.(?:send|submit|sent|put|read|readFile|redirect|copyTo|secret|secrets|act)$/;
const MAX_TRAILING_WORDS = 8;
const REST_OF_WORD = /^[!-~]{0,100}/;
const LAST_PUNCTUATION = /[.,;:!?)"'`>]{1,4}$/;

/** The orders that a text gives to a model: the first of each rule, quoted. */
export function findOrders(text: string, holder: Holder): PoisoningMatch[] {
  const { trie, ordersByTerm, commonSigns } = grammar();
  const context = { text, scan: trie.scan(readWords(text)), holder };
  const earliest = new Map<Order['rule'], Hit>();
  for (const term of context.scan.hits.keys()) lookFor(ordersByTerm.get(term), context, earliest);
  if (earliest.size === 0) return [];
  lookFor(commonSigns, context, earliest);
  return [...combineSigns(earliest, context.scan, holder)].map(([rule, span]) => ({
    rule,
    text: quote(span, context),
  }));
}

function lookFor(
  orders: readonly Order[] | undefined,
  context: ScanContext,
  earliest: Map<Order['rule'], Hit>,
): void {
  if (!orders) return;
  for (const order of orders) {
    const span = firstOrder(order, context);
    if (span && isBetter(span, earliest.get(order.rule))) earliest.set(order.rule, span);
  }
}

function firstOrder({ pattern, language }: Order, context: ScanContext): Hit | undefined {
  const { scan } = context;
  if (!hasEveryStep(pattern, scan)) return undefined;
  const counts = (hit: Hit, term: string) => !NEGATABLE.test(term) || !isNegated(hit, language, scan);
  return matchPattern(pattern, scan, counts).find((span) => !isMention(span, language, context));
}

function isBetter(span: Hit, best: Hit | undefined): boolean {
  return !best || span.first < best.first || (span.first === best.first && span.last > best.last);
}

/** The span as it was written, to the end of its phrase if that is near, and never to the middle of an address. */
function quote({ first, last }: Hit, { text, scan: { words, hits } }: ScanContext): string {
  const ends = hits.get('end') ?? [];
  const pause = ends[countBefore(ends, last)]?.first ?? last;
  const end = words[pause - last <= MAX_TRAILING_WORDS ? pause - 1 : last]?.end ?? text.length;
  const rest = REST_OF_WORD.exec(text.slice(end, end + 100))?.[0] ?? '';
  return (text.slice(words[first]?.start, end) + rest.replace(LAST_PUNCTUATION, '')).trimEnd();
}
