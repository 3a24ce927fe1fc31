import { percentDecoded, resolveReference } from '../../json/references.js';
import { isObject, type JsonObject } from '../../json/values.js';

/** Their values are data, in which `$ref` is a key like any other. */
const DATA_KEYWORDS = new Set(['const', 'default', 'enum', 'example', 'examples']);
/** Their schemas apply to the very value that their parent applies to. */
const IN_PLACE_KEYWORDS = ['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else'];

export interface ReferenceDefect {
  readonly kind: 'dangling' | 'endless';
  readonly ref: string;
}

type Reference = JsonObject & { readonly $ref: string };

/** A `$ref` that leads to nothing, or back to itself with no step into the value. Its time is linear. */
export function referenceDefect(root: JsonObject): ReferenceDefect | undefined {
  const references = referencesIn(root).sort((a, b) => Number(a.$ref > b.$ref) - Number(a.$ref < b.$ref));
  const dangling = references.find(({ $ref }) => !leadsSomewhere(root, $ref));
  if (dangling) return { kind: 'dangling', ref: dangling.$ref };
  const ending = new Set<JsonObject>();
  const endless = references.find((reference) => leadsIntoLoop(root, reference, ending));
  return endless && { kind: 'endless', ref: endless.$ref };
}

function referencesIn(root: JsonObject): Reference[] {
  const references: Reference[] = [];
  const pending: object[] = [root];
  for (const node of pending) {
    for (const [key, value] of Object.entries(node)) {
      // An embedded id gives references another base, which is not resolved here.
      if (key === '$id' && node !== root && typeof value === 'string') return [];
      if (key === '$ref' && typeof value === 'string') references.push(node as Reference);
      if (typeof value === 'object' && value !== null && !DATA_KEYWORDS.has(key)) pending.push(value);
    }
  }
  return references;
}

function leadsSomewhere(root: JsonObject, ref: string): boolean {
  // Anchors, and references by the root's own id, get the benefit of the doubt.
  if (!ref.startsWith('#/')) return ref.startsWith('#') || typeof root.$id === 'string';
  return targetOf(root, ref) !== undefined;
}

function targetOf(root: JsonObject, ref: unknown): unknown {
  return typeof ref === 'string' && percentDecoded(ref) !== undefined
    ? resolveReference(root, ref)
    : undefined;
}

/** @param ending The schemas already known to lead into no loop. The search adds to it. */
function leadsIntoLoop(root: JsonObject, start: JsonObject, ending: Set<JsonObject>): boolean {
  const open = new Set<JsonObject>();
  const pending = [start];
  for (let schema = pending.at(-1); schema; schema = pending.at(-1)) {
    if (open.delete(schema) || ending.has(schema)) {
      ending.add(schema);
      pending.pop();
      continue;
    }
    open.add(schema);
    const applied = [targetOf(root, schema.$ref), ...IN_PLACE_KEYWORDS.flatMap((key) => schema[key])];
    for (const next of applied.filter(isObject)) {
      if (open.has(next)) return true;
      pending.push(next);
    }
  }
  return false;
}
