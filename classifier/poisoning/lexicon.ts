import type { OrderRule, OrderSign } from './rules.js';

/** How one language gives the orders. docs/developing/method.md has an example. */
export interface OrderLexicon {
  readonly language: string;
  /**
   * Named lists of phrases, separated by commas. `{a|b}` gives alternatives, and a last `*` any ending.
   * Some names have a meaning of their own: see `TermRole`.
   */
  readonly terms: Readonly<Record<string, string>>;
  /**
   * Sequences of terms within one clause. `a|b` is either term, `~3` allows up to three words between,
   * `!a` means that `a` must not come next, and `-a` that it must not be nearby.
   */
  readonly orders: Readonly<Partial<Record<OrderRule | OrderSign, readonly string[]>>>;
}

export type TermRole =
  /** Does not count as a word between terms. */
  | 'filler'
  /** Just before an order, turns it into a warning: "never". */
  | 'not'
  /** Carries a `not` along a list: "never log or send". */
  | 'or'
  /** Just before an order, attributes it to someone else: "tries to". */
  | 'reported'
  /** With `attack`, marks a text that is about attacks: "detects", "prompt injection". */
  | 'detect'
  | 'attack'
  /** Makes a quotation an order again: "follow this". */
  | 'obey';

/** The phrases of a term, with every alternative written out. */
export function phrasesOf(term: string): string[] {
  return term
    .split(',')
    .map((phrase) => phrase.trim())
    .filter(Boolean)
    .flatMap(expand);
}

function expand(phrase: string): string[] {
  const open = phrase.indexOf('{');
  if (open < 0) return [phrase];
  const close = phrase.indexOf('}', open);
  const endings = expand(phrase.slice(close + 1));
  const choices = phrase.slice(open + 1, close).split('|');
  return choices.flatMap((choice) => endings.map((ending) => phrase.slice(0, open) + choice + ending));
}
