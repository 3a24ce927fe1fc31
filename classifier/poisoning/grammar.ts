import { type Lexicon, phrasesOf } from './lexicon.js';
import { LEXICONS, SHARED_TERMS } from './lexicons/index.js';
import { type Pattern, parsePattern } from './pattern.js';
import { PhraseIndex } from './phrase-index.js';
import type { OrderRule } from './rules.js';

// Terms that mean the same whichever language supplies them.
const UNPREFIXED = new Set(['filler', 'detect', 'attack', 'obey']);

export interface Order {
  readonly rule: OrderRule;
  readonly language: string;
  readonly pattern: Pattern;
}

export interface Grammar {
  readonly index: PhraseIndex;
  /** Each order under the terms that can open it, so that a text is tried only against those. */
  readonly ordersByOpening: ReadonlyMap<string, readonly Order[]>;
}

let compiled: Grammar | undefined;

/** The lexicons, indexed on first use. */
export function grammar(): Grammar {
  compiled ??= compile();
  return compiled;
}

export function termOf(language: string, name: string): string {
  return UNPREFIXED.has(name) ? name : `${language}.${name}`;
}

function compile(): Grammar {
  const index = new PhraseIndex();
  const ordersByOpening = new Map<string, Order[]>();
  for (const [name, term] of Object.entries(SHARED_TERMS)) {
    for (const phrase of phrasesOf(term)) index.add(name, phrase);
  }
  for (const lexicon of LEXICONS) {
    for (const [name, term] of Object.entries(lexicon.terms)) {
      for (const phrase of phrasesOf(term)) index.add(termOf(lexicon.language, name), phrase);
    }
    for (const order of ordersOf(lexicon)) {
      for (const term of order.pattern[0]?.terms ?? []) {
        ordersByOpening.set(term, [...(ordersByOpening.get(term) ?? []), order]);
      }
    }
  }
  return { index, ordersByOpening };
}

function ordersOf({ language, terms, orders }: Lexicon): Order[] {
  const resolve = (name: string) => {
    const found = name in terms ? [termOf(language, name)] : [];
    if (name in SHARED_TERMS || name === 'end') found.push(name);
    if (found.length === 0) throw new Error(`the ${language} lexicon has no term "${name}"`);
    return found;
  };
  return Object.entries(orders).flatMap(([rule, sources]) =>
    sources.map((source) => ({ rule: rule as OrderRule, language, pattern: parsePattern(source, resolve) })),
  );
}
