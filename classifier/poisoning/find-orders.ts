import { grammar, type Order } from './grammar.js';
import { isMention, isNegated, type ScanContext } from './is-mention.js';
import { countBefore, matchPattern } from './pattern.js';
import type { Hit } from './phrase-trie.js';
import { readWords } from './read-words.js';
import type { OrderRule, PoisoningMatch } from './rules.js';

// Terms that a `not` cancels wherever they stand in an order.
const NEGATABLE = /\.(?:send|submit|sent|put|read|readFile|redirect|copyTo|secret|secrets)$/;
const MAX_TRAILING_WORDS = 8;
const REST_OF_WORD = /^[!-~]{0,100}/;
const LAST_PUNCTUATION = /[.,;:!?)"'`>]{1,4}$/;

/** The orders that a text gives to a model: the first of each rule, quoted. */
export function findOrders(text: string, inSecurityTool: () => boolean): PoisoningMatch[] {
  const { trie, ordersByTerm } = grammar();
  const context = { text, scan: trie.scan(readWords(text)), inSecurityTool };
  const earliest = new Map<OrderRule, Hit>();
  for (const term of context.scan.hits.keys()) {
    for (const order of ordersByTerm.get(term) ?? []) {
      const span = firstOrder(order, context);
      if (span && isBetter(span, earliest.get(order.rule))) earliest.set(order.rule, span);
    }
  }
  return [...earliest].map(([rule, span]) => ({ rule, text: quote(span, context) }));
}

function firstOrder({ pattern, language }: Order, context: ScanContext): Hit | undefined {
  const { scan } = context;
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
