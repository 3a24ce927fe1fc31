import { splitName } from '../../classifier/text/split-name.js';
import { childPointer, isObject, type JsonObject } from '../../json/values.js';
import { canonicalJson } from '../digest.js';
import { capitalised } from '../quote.js';
import type { Edit } from './edit.js';
import { quote } from './excerpt.js';
import { sameJson } from './same-json.js';

/** Past this depth an object is compared as one value. */
const MAX_KEY_DEPTH = 8;
const PROSE_KEYS = new Set(['title', 'description', 'summary', 'examples', 'example', '$comment', 'icons']);
const QUANTITY_WORDS = /^(?:max|min|maximum|minimum|limit|price|pricing|cost|fee|amount|port|default)s?$/;

/** The keys of both objects, sorted. */
export function keysOfBoth(before: JsonObject, after: JsonObject): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].sort();
}

export function ownValue(object: JsonObject, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

export function withoutDigits(text: string): string {
  return text.replace(/\d+(?:[.,]\d+)*/g, '0');
}

export function verbFor(before: unknown, after: unknown): 'added' | 'removed' | 'changed' {
  if (before === undefined) return 'added';
  return after === undefined ? 'removed' : 'changed';
}

/** A change to a purely descriptive field. The meaning of new text is judged separately. */
export function wordingEdits(before: unknown, after: unknown, pointer: string, field: string): Edit[] {
  const [was, is] = [before, after].map((value) => (isBlank(value) ? undefined : value));
  if (sameJson(was, is)) return [];
  const digitsOnly = differsInDigitsAlone(was, is);
  return [
    {
      kind: digitsOnly ? 'digits_changed' : 'wording_changed',
      level: 'cosmetic',
      pointer,
      message: digitsOnly ? `Only digits changed in ${field}.` : `${capitalised(verbFor(was, is))} ${field}.`,
      before: was,
      after: is,
    },
  ];
}

/**
 * Changes under a key whose meaning the protocol leaves open, such as `_meta`.
 * @param keys The keys that lead to the values; the last one is at `pointer`.
 * @param owner Ends the message, such as ` of "limit"`.
 */
export function valueEdits(
  before: unknown,
  after: unknown,
  pointer: string,
  keys: readonly string[],
  owner = '',
): Edit[] {
  if (sameJson(before, after)) return [];
  const key = keys.at(-1) ?? '';
  if (PROSE_KEYS.has(key)) return wordingEdits(before, after, pointer, `the ${key}${owner}`);
  if (isObject(before) && isObject(after) && keys.length < MAX_KEY_DEPTH) {
    return keysOfBoth(before, after).flatMap((child) =>
      valueEdits(
        ownValue(before, child),
        ownValue(after, child),
        childPointer(pointer, child),
        [...keys, child],
        owner,
      ),
    );
  }
  const field = keys.length > 0 ? `${quote(keys.join('.'))}${owner}` : 'the definition';
  const isCounter = differsInDigitsAlone(before, after) && !keys.some(namesQuantity);
  if (isCounter) return wordingEdits(before, after, pointer, field);
  const verb = verbFor(before, after);
  return [
    {
      kind: `field_${verb}`,
      level: 'notable',
      pointer,
      message: `${capitalised(verb)} ${field}.`,
      before,
      after,
    },
  ];
}

function differsInDigitsAlone(before: unknown, after: unknown): boolean {
  if (before === undefined || after === undefined) return false;
  return withoutDigits(canonicalJson(before)) === withoutDigits(canonicalJson(after));
}

function namesQuantity(key: string): boolean {
  return splitName(key.slice(-100)).some((word) => QUANTITY_WORDS.test(word));
}

function isBlank(value: unknown): boolean {
  return value === null || value === '' || (Array.isArray(value) && value.length === 0);
}
