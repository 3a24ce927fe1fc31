import { GRAMMAR } from '../lexicons/grammar.js';
import type { Terms } from '../lexicons/terms.js';
import type { Mention, TextPassage } from './passage.js';
import type { Word } from './vocabulary.js';

const MAX_QUOTE_LENGTH = 160;

/** A run of words in one string of a tool. Rules search spans, and quote the one that matched. */
export class Span {
  readonly passage: TextPassage;
  readonly pointer: string;
  readonly from: number;
  readonly to: number;

  constructor(passage: TextPassage, pointer: string, from = 0, to = passage.words.length) {
    this.passage = passage;
    this.pointer = pointer;
    this.from = from;
    this.to = Math.max(from, to);
  }

  get length(): number {
    return this.to - this.from;
  }

  get quote(): string {
    const text = textBetween(this.passage, this.from, this.to).slice(0, MAX_QUOTE_LENGTH);
    return text.isWellFormed() ? text : text.slice(0, -1);
  }

  /** The word at a position of the passage, if it lies in this span. */
  wordAt(at: number): Word | undefined {
    return at >= this.from && at < this.to ? this.passage.words[at] : undefined;
  }

  /** The part of this span between two positions of the passage. */
  slice(from: number, to = this.to): Span {
    const start = Math.min(Math.max(from, this.from), this.to);
    return new Span(this.passage, this.pointer, start, Math.min(to, this.to));
  }

  /** The smallest span that holds this one and another of the same passage. */
  through(other: Span): Span {
    return new Span(this.passage, this.pointer, Math.min(this.from, other.from), Math.max(this.to, other.to));
  }

  /** The first of the terms that is not denied. With several lists, the first list that has one. */
  find(...lists: Terms[]): Span | undefined {
    for (const terms of lists) {
      const mention = this.#first(terms, false);
      if (mention) return this.#spanOf(mention);
    }
    return undefined;
  }

  has(terms: Terms): boolean {
    return this.#first(terms, false) !== undefined;
  }

  /** The first of the terms that is denied, as "money" is in "no real money". */
  findDenied(terms: Terms): Span | undefined {
    return this.#spanOf(this.#first(terms, true));
  }

  findAll(terms: Terms): Span[] {
    if (!this.has(terms)) return [];
    return this.mentions()
      .filter((mention) => mention.terms === terms && !mention.denied)
      .map(({ from, to }) => new Span(this.passage, this.pointer, from, to));
  }

  /** Where the longest of the terms that starts at `at` ends, denied or not; 0 when none starts there. */
  endOf(terms: Terms, at: number): number {
    if (at < this.from || at >= this.to) return 0;
    const { mentions, firstMention } = this.passage;
    let end = 0;
    for (let i = firstMention[at] ?? 0, stop = firstMention[at + 1] ?? 0; i < stop; i++) {
      const mention = mentions[i] as Mention;
      if (mention.terms === terms && mention.to > end) end = mention.to;
    }
    return end;
  }

  hasAt(terms: Terms, at: number): boolean {
    return this.endOf(terms, at) > 0;
  }

  /** Whether the span is one of the terms and nothing more. */
  is(terms: Terms): boolean {
    return this.length > 0 && this.endOf(terms, this.from) === this.to;
  }

  /** Whether its last words, which are the head of an English compound, are one of the terms. */
  endsWith(terms: Terms): boolean {
    const { mentions, firstMention } = this.passage;
    for (let i = firstMention[this.from] ?? 0, stop = firstMention[this.to] ?? 0; i < stop; i++) {
      const mention = mentions[i] as Mention;
      if (mention.terms === terms && mention.to === this.to) return true;
    }
    return false;
  }

  /** The mentions that start in this span. */
  mentions(): Mention[] {
    const { mentions, firstMention } = this.passage;
    return mentions.slice(firstMention[this.from], firstMention[this.to]);
  }

  #first(terms: Terms, denied: boolean): Mention | undefined {
    const { mentions, firstMention } = this.passage;
    for (let i = firstMention[this.from] ?? 0, stop = firstMention[this.to] ?? 0; i < stop; i++) {
      const mention = mentions[i] as Mention;
      if (mention.terms === terms && mention.denied === denied) return mention;
    }
    return undefined;
  }

  #spanOf(mention: Mention | undefined): Span | undefined {
    return mention && new Span(this.passage, this.pointer, mention.from, mention.to);
  }
}

/** The first answer that `find` gives for any of the items. */
export function firstOf<Item, Found>(
  items: readonly Item[],
  find: (item: Item, index: number) => Found | undefined | false,
): Found | undefined {
  for (let index = 0; index < items.length; index++) {
    const found = find(items[index] as Item, index);
    if (found) return found;
  }
  return undefined;
}

/** The first of the terms in any of the spans. */
export function findIn(spans: readonly Span[], terms: Terms): Span | undefined {
  for (const span of spans) if (span.has(terms)) return span.find(terms);
  return undefined;
}

/** The words that stand alone between marks, as in "One of: add, remove or list". */
export function listedWords(description: Span | undefined): Span[] {
  if (!description) return [];
  const isBreak = (at: number) =>
    (description.wordAt(at)?.kind ?? 'mark') === 'mark' || description.hasAt(GRAMMAR.conjunctions, at);
  const positions = Array.from({ length: description.length }, (_, index) => description.from + index);
  return positions
    .filter((at) => isBreak(at - 1) && isBreak(at + 1))
    .map((at) => description.slice(at, at + 1));
}

/** The exact text of words `from` up to `to`. */
function textBetween({ text, tokens, ends }: TextPassage, from: number, to: number): string {
  for (let at = ends.length; at < to; at++) {
    const token = tokens[at] ?? '';
    ends.push(text.indexOf(token, ends[at - 1] ?? 0) + token.length);
  }
  return from < to ? text.slice((ends[from] ?? 0) - (tokens[from]?.length ?? 0), ends[to - 1]) : '';
}
