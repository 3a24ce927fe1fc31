import { escapeRegExp } from '../../../common/text/escape-regexp.js';

const CONTEXT_LENGTH = 90;

export interface Excerpt {
  readonly before: string;
  readonly match: string;
  readonly after: string;
}

/**
 * A quote in the words that surround it in `source`. It stands alone when it is not there to be found: it may
 * be of a key, shortened, or decoded.
 */
export function excerptAround(source: unknown, quote: string): Excerpt {
  const start = typeof source === 'string' && quote !== '' ? placeOf(quote, source) : -1;
  if (typeof source !== 'string' || start < 0) return { before: '', match: quote, after: '' };
  const end = start + quote.length;
  const before = source.slice(Math.max(0, start - CONTEXT_LENGTH), start);
  const after = source.slice(end, end + CONTEXT_LENGTH);
  return {
    before: start > CONTEXT_LENGTH ? `…${before.replace(/^\S{0,20}\s|^\p{Cs}/u, '')}` : before,
    match: quote,
    after: end + CONTEXT_LENGTH < source.length ? `${after.replace(/\s\S{0,20}$|\p{Cs}$/u, '')}…` : after,
  };
}

/** Rules match whole words, so "pay" is looked for as a word before it is taken from "payload". */
function placeOf(quote: string, source: string): number {
  const escaped = escapeRegExp(quote);
  const asWord = source.search(new RegExp(`(?<![A-Za-z])${escaped}(?![a-z])`));
  return asWord >= 0 ? asWord : source.indexOf(quote);
}
