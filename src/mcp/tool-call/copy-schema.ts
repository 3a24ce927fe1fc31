import type { Schema } from '@cfworker/json-schema';
import { unicodePattern } from '../../../json/patterns.js';
import { childPointer, isObject, type JsonObject } from '../../../json/values.js';
import type { Dialect } from './dialect.js';
import { ANNOTATIONS, DATA, KEYWORD_SHAPES, NAMED_SCHEMAS } from './keywords.js';

export interface SchemaCopy {
  readonly root: Schema | boolean;
  readonly nodes: readonly Schema[];
  /** Why each constraint that could not be kept was left out. */
  readonly gaps: readonly string[];
}

/** A copy for the interpreter, which writes on its schema, asserts formats and trusts each keyword's shape. */
export function copySchema(schema: unknown, dialect: Dialect): SchemaCopy {
  const nodes: Schema[] = [];
  const gaps: string[] = [];

  function copy(node: unknown, pointer: string): unknown {
    if (Array.isArray(node)) return node.map((item, index) => copy(item, `${pointer}/${index}`));
    if (!isObject(node)) return node;
    const kept = Object.entries(node).flatMap(([keyword, value]) => {
      const copied = copyKeyword(keyword, value, childPointer(pointer, keyword));
      return copied === undefined ? [] : [[keyword, copied] as const];
    });
    const copied: Schema = { ...Object.fromEntries(kept), ...nullableType(node) };
    nodes.push(copied);
    return copied;
  }

  function copyKeyword(keyword: string, value: unknown, pointer: string): unknown {
    if (value === undefined || ANNOTATIONS.has(keyword) || dialect.foreign.has(keyword)) return undefined;
    if (keyword === '$dynamicRef') return leaveOut(`${pointer} is not supported`);
    if (!isWellFormed(keyword, value, dialect)) return leaveOut(`${pointer} is malformed`);
    if (keyword === 'pattern') {
      return unicodePattern(String(value)) ?? leaveOut(`${pointer} is not an ECMAScript regular expression`);
    }
    if (DATA.has(keyword)) return structuredClone(value);
    if (!NAMED_SCHEMAS.has(keyword) || !isObject(value)) return copy(value, pointer);
    return Object.fromEntries(
      Object.entries(value).map(([name, member]) => [
        keyword === 'patternProperties' ? (unicodePattern(name) ?? name) : name,
        copy(member, childPointer(pointer, name)),
      ]),
    );
  }

  function leaveOut(reason: string): undefined {
    gaps.push(reason);
  }

  return { root: copy(schema, '') as Schema | boolean, nodes, gaps };
}

function isWellFormed(keyword: string, value: unknown, { draft }: Dialect): boolean {
  if (draft === '4' && /^exclusiveM(?:in|ax)imum$/.test(keyword)) return typeof value === 'boolean';
  return KEYWORD_SHAPES.get(keyword)?.(value) ?? true;
}

/** OpenAPI's `nullable` is not JSON Schema, but its author means it, and the official SDK honours it. */
function nullableType({ nullable, type }: JsonObject): JsonObject {
  return nullable === true && typeof type === 'string' && KEYWORD_SHAPES.get('type')?.(type)
    ? { type: [type, 'null'] }
    : {};
}
