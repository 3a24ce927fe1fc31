import { childPointer, isObject, type JsonObject } from '../../json/values.js';

const KEYWORD = 'x-mcp-header';
export const HEADER_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_TYPES: readonly unknown[] = ['string', 'integer', 'boolean'];
const SCHEMAS_BY_NAME = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  '$defs',
  'definitions',
]);
const SCHEMAS = new Set(
  `items prefixItems contains additionalProperties unevaluatedProperties unevaluatedItems propertyNames
  oneOf anyOf allOf not if then else`.split(/\s+/),
);

/** Where a reply breaks its schema, and how. */
export interface ReplyFault {
  readonly pointer: string;
  readonly problem: string;
}

/** The first `x-mcp-header` for which a client of 2026-07-28 must drop the tool. */
export function headerFault(inputSchema: unknown): ReplyFault | undefined {
  const taken = new Set<string>();
  const pending = [{ schema: inputSchema, pointer: '', reachable: true }];
  for (const { schema, pointer, reachable } of pending) {
    if (!isObject(schema)) continue;
    const problem = KEYWORD in schema && problemOf(schema, reachable && pointer !== '', taken);
    if (problem) return { pointer: childPointer(pointer, KEYWORD), problem };
    for (const key in schema) {
      for (const [below, child] of subschemas(key, schema[key]))
        pending.push({
          schema: child,
          pointer: pointer + below,
          reachable: reachable && key === 'properties',
        });
    }
  }
  return undefined;
}

function subschemas(key: string, value: unknown): [pointer: string, schema: unknown][] {
  const hasSeveral = Array.isArray(value) ? SCHEMAS.has(key) : SCHEMAS_BY_NAME.has(key) && isObject(value);
  if (hasSeveral)
    return Object.entries(value ?? {}).map(([name, child]) => [childPointer(`/${key}`, name), child]);
  return SCHEMAS.has(key) ? [[`/${key}`, value]] : [];
}

function problemOf(schema: JsonObject, isProperty: boolean, taken: Set<string>): string | undefined {
  const name = schema[KEYWORD];
  if (!isProperty) return 'allowed only on a parameter that is reached through properties alone';
  if (typeof name !== 'string' || !HEADER_TOKEN.test(name)) return 'expected the name of an HTTP header';
  if (!HEADER_TYPES.includes(schema.type)) return 'allowed only on a string, an integer or a boolean';
  if (taken.has(name.toLowerCase())) return 'another parameter has this header';
  taken.add(name.toLowerCase());
  return undefined;
}
