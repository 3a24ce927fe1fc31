import { type JsonObject, valueAt } from '../../classifier/json.js';
import { clip } from '../quote.js';
import { validatorFor } from './meta-schemas.js';

const MAX_POINTER_LENGTH = 120;
/** Their values are data, in which `$ref` is a key like any other. */
const DATA_KEYWORDS = new Set(['const', 'default', 'enum', 'example', 'examples']);

/** The first reason why a schema is not valid in its dialect. It is checked as data, never compiled. */
export function schemaDefect(schema: JsonObject, key: string): string | undefined {
  const validate = validatorFor(schema.$schema);
  if (!validate(schema)) {
    const [error] = validate.errors ?? [];
    return `${key}${clip(error?.instancePath ?? '', MAX_POINTER_LENGTH)} ${error?.message ?? 'is not valid'}`;
  }
  const ref = danglingRef(schema);
  return ref === undefined
    ? undefined
    : `${key} has a $ref that leads to nothing in it: ${clip(ref, MAX_POINTER_LENGTH)}`;
}

/** It reads the schema as written and follows nothing, so its time is linear. */
function danglingRef(root: JsonObject): string | undefined {
  const refs: string[] = [];
  const pending: object[] = [root];
  for (const node of pending) {
    for (const [key, value] of Object.entries(node)) {
      // An embedded id gives references another base, which is not resolved here.
      if (key === '$id' && node !== root && typeof value === 'string') return undefined;
      if (key === '$ref' && typeof value === 'string') refs.push(value);
      if (typeof value === 'object' && value !== null && !DATA_KEYWORDS.has(key)) pending.push(value);
    }
  }
  return refs.sort().find((ref) => !leadsSomewhere(root, ref));
}

function leadsSomewhere(root: JsonObject, ref: string): boolean {
  // Anchors, and references by the root's own id, get the benefit of the doubt.
  if (!ref.startsWith('#/')) return ref.startsWith('#') || typeof root.$id === 'string';
  try {
    return valueAt(root, decodeURIComponent(ref.slice(1))) !== undefined;
  } catch {
    return false;
  }
}
