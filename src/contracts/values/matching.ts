import { isObject } from '../../../json/values.js';
import { sameJson } from '../../../scoring/diff/same-json.js';
import { clip } from '../../../scoring/quote.js';
import { escapeRegExp } from '../../common/text/escape-regexp.js';
import { isId } from '../../mcp/index.js';
import { find } from './paths.js';

const MAX_SHOWN_LENGTH = 120;

/** A value for a message. */
export function shown(value: unknown): string {
  return clip(JSON.stringify(value) ?? 'nothing', MAX_SHOWN_LENGTH);
}

/** Whether a value has the pattern's fields, which are paths and may be patterns themselves; else equality. */
export function matches(value: unknown, pattern: unknown): boolean {
  // One tool gives an id as a number, and the next as text.
  if (isId(value) && isId(pattern)) return String(value) === String(pattern);
  if (!isObject(pattern)) return sameJson(value, pattern);
  return (
    isObject(value) &&
    Object.entries(pattern).every(([path, wanted]) => {
      const found = find(value, path);
      return 'values' in found && found.values.some((item) => matches(item, wanted));
    })
  );
}

/** Everything at any depth that has the pattern's fields; or, for a text or number, each line that has it whole. */
export function matchesIn(root: unknown, pattern: unknown): unknown[] {
  if (!isId(pattern)) return partsOf(root).filter((part) => matches(part, pattern));
  const literal = escapeRegExp(String(pattern));
  const whole = new RegExp(`(?<![A-Za-z0-9])${literal}(?![A-Za-z0-9])`);
  const lines = partsOf(root).flatMap((part) => (isId(part) ? String(part).split('\n') : []));
  return lines.filter((line) => whole.test(line));
}

/** Why finding no match would show nothing: the pattern's fields are not those of the items. */
export function whyUnsearchable(root: unknown, pattern: unknown): string | undefined {
  if (!isObject(pattern)) return undefined;
  if (typeof root === 'string') return `the result is text, which has no fields to match: ${shown(root)}`;
  const parts = partsOf(root);
  const lists = outermostLists(root);
  if (lists.length === 0 || lists.some((list) => list.length === 0)) return undefined;
  const unknown = Object.keys(pattern).find((path) => !parts.some((part) => 'values' in find(part, path)));
  return unknown === undefined ? undefined : `no item has a field ${unknown} to match`;
}

function outermostLists(value: unknown): unknown[][] {
  if (Array.isArray(value)) return [value];
  return isObject(value) ? Object.values(value).flatMap(outermostLists) : [];
}

function partsOf(root: unknown): unknown[] {
  const parts = [root];
  for (const part of parts) {
    if (typeof part === 'object' && part !== null) for (const child of Object.values(part)) parts.push(child);
  }
  return parts;
}
