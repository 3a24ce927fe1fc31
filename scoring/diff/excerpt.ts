import { nestsDeeperThan } from '../../json/values.js';
import { canonicalJson } from '../digest.js';
import { clip } from '../quote.js';

export const MAX_EXCERPT_LENGTH = 1000;
const MAX_EXCERPT_DEPTH = 12;
const MAX_QUOTE_LENGTH = 80;
const MAX_LISTED = 5;
const CONTEXT_LENGTH = 80;

/** A name or value as a message quotes it. */
export function quote(value: unknown): string {
  return typeof value === 'string'
    ? `"${clip(value, MAX_QUOTE_LENGTH)}"`
    : clip(canonicalJson(value), MAX_QUOTE_LENGTH);
}

export function quoteAll(values: readonly unknown[]): string {
  const rest = values.length > MAX_LISTED ? ` and ${values.length - MAX_LISTED} more` : '';
  return values.slice(0, MAX_LISTED).map(quote).join(', ') + rest;
}

/** The value itself if it is small, else the start of its JSON. */
function excerpt(value: unknown): unknown {
  if (typeof value === 'string') return clip(value, MAX_EXCERPT_LENGTH);
  const text = canonicalJson(value);
  const isSmall = text.length <= MAX_EXCERPT_LENGTH && !nestsDeeperThan(value, MAX_EXCERPT_DEPTH);
  return isSmall ? value : clip(text, MAX_EXCERPT_LENGTH);
}

/** Bounds both sides of a change. Long texts are cut round the first place where they differ. */
export function excerptPair(before: unknown, after: unknown): { before?: unknown; after?: unknown } {
  const skipped = typeof before === 'string' && typeof after === 'string' ? sharedOpening(before, after) : 0;
  const cut = (value: unknown) =>
    excerpt(skipped > 0 ? `…${String(value).slice(skipped).toWellFormed()}` : value);
  return {
    ...(before !== undefined && { before: cut(before) }),
    ...(after !== undefined && { after: cut(after) }),
  };
}

function sharedOpening(before: string, after: string): number {
  if (Math.max(before.length, after.length) <= MAX_EXCERPT_LENGTH) return 0;
  let length = 0;
  while (length < before.length && before[length] === after[length]) length++;
  return Math.max(0, length - CONTEXT_LENGTH);
}
