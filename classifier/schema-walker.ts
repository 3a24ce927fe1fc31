import { referencePointer } from '../json/references.js';
import { childPointer, isObject, type JsonObject, valueAt } from '../json/values.js';

/** Schema nodes visited for one schema. It bounds `$ref` blow-ups; real schemas have a few hundred. */
export const MAX_SCHEMA_NODES = 20_000;
export const MAX_PARAMETER_DEPTH = 16;
/** A small schema gets less: this many visits for each object that it holds, but never under the floor. */
const VISITS_PER_OBJECT = 16;
const MIN_SCHEMA_NODES = 1000;

/** A pointer or `$ref` costs a further visit for each this many characters, as each use of it copies them. */
const CHARACTERS_PER_VISIT = 1024;

const ALTERNATIVES = ['anyOf', 'oneOf'] as const;
const CONDITIONALS = ['then', 'else'] as const;
const ELEMENTS = ['items', 'prefixItems', 'additionalProperties'] as const;

/** One schema object that applies to a value: its own, or one reached through `$ref` or a combinator. */
export interface SchemaPart {
  readonly schema: JsonObject;
  readonly pointer: string;
  /** False inside `anyOf`, `oneOf`, `then` or `else`, where the part may not apply. */
  readonly always: boolean;
}

export interface Parameter {
  readonly name: string;
  /** The names from the root down to this parameter. Arrays and maps add no step. */
  readonly path: readonly string[];
  readonly pointer: string;
  /** Required by the object that holds it, whichever alternative is taken. */
  readonly required: boolean;
  /** Empty for the boolean schemas `true` and `false`. */
  readonly parts: readonly SchemaPart[];
}

/** Reads a stranger's JSON Schema: follows local `$ref`s, survives cycles and never fetches. */
export class SchemaWalker {
  readonly #root: unknown;
  readonly #rootPointer: string;
  #visited = 0;
  #limit = MIN_SCHEMA_NODES;
  #measured = false;
  #tooDeep = false;

  /** @param rootPointer Where the schema sits in its tool, such as `/inputSchema`. */
  constructor(root: unknown, rootPointer = '') {
    this.#root = root;
    this.#rootPointer = rootPointer;
  }

  /** True once a limit has cut the walk short, so that what was returned is not the whole schema. */
  get truncated(): boolean {
    return this.#tooDeep || this.#visited > this.#limit;
  }

  /** Every schema object that applies at `node`, the node's own first. */
  partsOf(node: unknown = this.#root, pointer = this.#rootPointer): SchemaPart[] {
    if (!this.#visit() || !isObject(node)) return [];
    const parts: SchemaPart[] = [{ schema: node, pointer, always: true }];
    if (!isComposite(node)) return parts;
    const seen = new Set<JsonObject>([node]);
    const add = (schema: unknown, at: string, always: boolean) => {
      if (!isObject(schema) || !this.#visit() || seen.has(schema)) return;
      seen.add(schema);
      parts.push({ schema, pointer: at, always });
    };
    for (const { schema, pointer: at, always } of parts) {
      const target = this.#affords(typeof schema.$ref === 'string' ? schema.$ref.length : 0)
        ? referencePointer(schema.$ref)
        : undefined;
      if (target !== undefined) add(valueAt(this.#root, target), this.#rootPointer + target, always);
      forEachMember(schema, 'allOf', at, (member, where) => add(member, where, always));
      for (const key of ALTERNATIVES)
        forEachMember(schema, key, at, (member, where) => add(member, where, false));
      for (const key of CONDITIONALS) if (schema[key]) add(schema[key], `${at}/${key}`, false);
    }
    return parts;
  }

  /** The properties that `parts` declare. One that several alternatives declare is returned once. */
  propertiesOf(parts: readonly SchemaPart[], parentPath: readonly string[] = []): Parameter[] {
    const required = requiredOf(parts);
    const byName = new Map<string, Parameter & { parts: SchemaPart[] }>();
    for (const { schema, pointer, always } of parts) {
      const { properties } = schema;
      if (!isObject(properties)) continue;
      for (const name of Object.keys(properties)) {
        if (!this.#affords(pointer.length + name.length)) continue;
        const at = childPointer(`${pointer}/properties`, name);
        const own = this.partsOf(properties[name] ?? true, at);
        const found = always ? own : own.map((part) => ({ ...part, always: false }));
        const earlier = byName.get(name);
        if (earlier) earlier.parts.push(...found);
        else
          byName.set(name, {
            name,
            path: [...parentPath, name],
            pointer: at,
            required: required.has(name),
            parts: found,
          });
      }
    }
    return [...byName.values()];
  }

  /** The schemas of the elements of an array, or of the values of a map. */
  elementsOf(parts: readonly SchemaPart[]): SchemaPart[] {
    const elements: SchemaPart[] = [];
    for (const { schema, pointer } of parts) {
      for (const key of ELEMENTS) {
        if (isObject(schema[key])) elements.push(...this.partsOf(schema[key], `${pointer}/${key}`));
        else forEachMember(schema, key, pointer, (member, at) => elements.push(...this.partsOf(member, at)));
      }
    }
    return elements;
  }

  /** Every parameter at any depth, each before its children. A recursive type is entered once. */
  parameters(): Parameter[] {
    const found: Parameter[] = [];
    const open = new Set<JsonObject>();
    const descend = (candidates: readonly SchemaPart[], path: readonly string[], depth: number) => {
      if (!candidates.some(({ schema }) => hasChildren(schema) && !open.has(schema))) return;
      // `required` may stand in a part that declares no property of its own, so those stay too.
      const parts = candidates.filter(({ schema }) => !open.has(schema) || !hasChildren(schema));
      if (depth >= MAX_PARAMETER_DEPTH) {
        this.#tooDeep = true;
        return;
      }
      for (const { schema } of parts) open.add(schema);
      for (const parameter of this.propertiesOf(parts, path)) {
        found.push(parameter);
        descend(parameter.parts, parameter.path, depth + 1);
      }
      descend(this.elementsOf(parts), path, depth + 1);
      for (const { schema } of parts) open.delete(schema);
    };
    descend(this.partsOf(), [], 0);
    return found;
  }

  #affords(characters: number): boolean {
    if (characters < CHARACTERS_PER_VISIT) return true;
    this.#visited += characters / CHARACTERS_PER_VISIT;
    return this.#visit();
  }

  /** Counts a node, and says whether it is within the limit. Few schemas pass the floor, so few are measured. */
  #visit(): boolean {
    if (++this.#visited > this.#limit && !this.#measured) {
      this.#measured = true;
      const earned = VISITS_PER_OBJECT * countValues(this.#root, MAX_SCHEMA_NODES / VISITS_PER_OBJECT);
      this.#limit = Math.min(MAX_SCHEMA_NODES, MIN_SCHEMA_NODES + earned);
    }
    return this.#visited <= this.#limit;
  }
}

/** The objects, arrays and booleans in a value, any of which may be a schema. It stops counting at `enough`. */
function countValues(root: unknown, enough: number): number {
  const found = [root];
  for (const value of found) {
    if (found.length >= enough) break;
    if (typeof value !== 'object' || value === null) continue;
    for (const child of Object.values(value))
      if (typeof child === 'object' || typeof child === 'boolean') found.push(child);
  }
  return found.length;
}

/** The JSON types that the parts name, sorted; taken from `enum` or `const` where none is named. */
export function typesOf(parts: readonly SchemaPart[]): string[] {
  const types = new Set<string>();
  for (const { schema } of parts) {
    for (const type of Array.isArray(schema.type) ? schema.type : [schema.type]) {
      if (typeof type === 'string') types.add(type);
    }
  }
  if (types.size === 0) for (const value of choicesOf(parts)) types.add(jsonTypeOf(value));
  return [...types].sort();
}

/** The values that the parts' `enum` and `const` keywords name. */
export function choicesOf(parts: readonly SchemaPart[]): unknown[] {
  return parts.flatMap(({ schema }) => {
    if (Array.isArray(schema.enum)) return schema.enum;
    return 'const' in schema ? [schema.const] : [];
  });
}

/** The names that a value must have, whichever alternative is taken. */
export function requiredOf(parts: readonly SchemaPart[]): Set<string> {
  const names = new Set<string>();
  for (const { schema, always } of parts) {
    if (!always || !Array.isArray(schema.required)) continue;
    for (const name of schema.required) if (typeof name === 'string') names.add(name);
  }
  return names;
}

export function jsonTypeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function hasChildren(schema: JsonObject): boolean {
  const { properties, items, prefixItems, additionalProperties } = schema;
  return (
    isObject(properties) ||
    typeof items === 'object' ||
    typeof prefixItems === 'object' ||
    typeof additionalProperties === 'object'
  );
}

function isComposite(schema: JsonObject): boolean {
  return Boolean(schema.$ref || schema.allOf || schema.anyOf || schema.oneOf || schema.then || schema.else);
}

function forEachMember(
  schema: JsonObject,
  key: string,
  pointer: string,
  visit: (member: JsonObject, pointer: string) => void,
): void {
  const members = schema[key];
  if (!Array.isArray(members)) return;
  for (const [index, member] of members.entries()) {
    if (isObject(member)) visit(member, `${pointer}/${key}/${index}`);
  }
}
