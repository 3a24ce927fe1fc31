import type { JsonObject } from '../../../json/values.js';
import { mapStrings } from './map-strings.js';
import { valueAtPath } from './paths.js';

/** `{{name}}` or `{{name.path}}`. A backslash before it keeps it as text. */
const PLACEHOLDER = /(\\?)\{\{\s*(([A-Za-z_][\w-]*)[^{}\s]*)\s*\}\}/g;

/** The names that are there without being saved. */
export const BUILT_IN_NAMES = ['unique', 'arguments', 'result'] as const;

export class MissingValueError extends Error {
  constructor(reference: string) {
    super(`{{${reference}}} has no value`);
  }
}

export function placeholderNames(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([, escaped, , name]) => (escaped || !name ? [] : [name]));
}

export function escapePlaceholders(text: string): string {
  return text.replace(PLACEHOLDER, (whole, escaped: string) => (escaped ? whole : `\\${whole}`));
}

/** Fills in placeholders. One that is a whole string keeps its value's type. Throws a `MissingValueError`. */
export function fill<Value>(template: Value, scope: JsonObject): Value {
  return mapStrings(template, (text) => {
    const [first] = text.matchAll(PLACEHOLDER);
    return first?.[0] === text && !first[1] ? lookUp(first[2] ?? '', scope) : fillText(text, scope);
  }) as Value;
}

export function fillText(text: string, scope: JsonObject, encode = (part: string) => part): string {
  return text.replace(PLACEHOLDER, (whole, escaped: string, reference: string) => {
    if (escaped) return whole.slice(1);
    const value = lookUp(reference, scope);
    return encode(typeof value === 'string' ? value : JSON.stringify(value));
  });
}

function lookUp(reference: string, scope: JsonObject): unknown {
  const value = valueAtPath(scope, reference);
  if (value === undefined) throw new MissingValueError(reference);
  return value;
}
