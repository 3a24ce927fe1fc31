import { jsonTypeOf } from '../../../classifier/schema-walker.js';
import { childPointer, isObject, type JsonObject } from '../../../json/values.js';
import { canonicalJson } from '../../digest.js';
import { isWithinBounds } from './bounds.js';
import { type JsonType, keywordIn, TYPES } from './keywords.js';

/** A schema, well formed or not, and its position in the tool. */
export interface SchemaNode {
  readonly schema: unknown;
  readonly pointer: string;
}

export interface Part extends SchemaNode {
  readonly schema: JsonObject;
  /** For a `$ref` that could not be followed: text that changes when its target may have. */
  readonly unresolved?: string;
}

/** One way to satisfy a schema: all of its parts hold at once. */
export interface Branch {
  readonly parts: readonly Part[];
  /** The types that it takes without listing their values. `number` always comes with `integer`. */
  readonly types: ReadonlySet<JsonType>;
  /** The values that it lists, by their canonical JSON. */
  readonly values: ReadonlyMap<string, unknown>;
  /** The properties that have one fixed value, which distinguish the members of a union. */
  readonly tags: ReadonlyMap<string, Tag>;
}

interface Tag {
  /** A string, number or boolean. */
  readonly value: unknown;
  readonly isRequired: boolean;
}

export function branchOf(parts: readonly Part[]): Branch {
  const typed = parts.filter(({ schema }) => keywordIn(schema, 'type') !== undefined);
  const types = new Set(TYPES.filter((type) => typed.every(({ schema }) => allowsType(schema, type))));
  const [first, ...others] = parts.flatMap(({ schema }) => listedValues(schema));
  const tags = tagsOf(parts);
  if (!first) return { parts, types, values: new Map(), tags };

  const values = new Map(
    [...first].filter(
      ([key, value]) => others.every((list) => list.has(key)) && takesUnlisted({ parts, types }, value),
    ),
  );
  // An enum that lists every value of a type is the same as that type.
  const named = new Set<JsonType>();
  if (values.delete('null')) named.add('null');
  if (values.has('true') && values.delete('false') && values.delete('true')) named.add('boolean');
  return { parts, types: named, values, tags };
}

/** Whether the branch takes a value by its type and bounds. A stranger's `pattern` is never run. */
export function takesUnlisted({ parts, types }: Pick<Branch, 'parts' | 'types'>, value: unknown): boolean {
  return types.has(typeOfValue(value)) && isWithinBounds(parts, value);
}

export function typeOfValue(value: unknown): JsonType {
  return Number.isInteger(value) ? 'integer' : (jsonTypeOf(value) as JsonType);
}

/** The types that any of the branches can hold, sorted, with `integer` left out beside `number`. */
export function typesOfBranches(branches: readonly Branch[]): JsonType[] {
  const found = new Set(
    branches.flatMap(({ types, values }) => [...types, ...[...values.values()].map(typeOfValue)]),
  );
  return TYPES.filter((type) => found.has(type) && !(type === 'integer' && found.has('number')));
}

export function isAnyType(types: readonly JsonType[]): boolean {
  return types.length === TYPES.length - 1;
}

export function propertyNamesOf({ parts }: Branch): Set<string> {
  return new Set(parts.flatMap(({ schema }) => Object.keys(keywordIn(schema, 'properties') ?? {})));
}

export function requiredNamesOf({ parts }: Pick<Branch, 'parts'>): Set<string> {
  return new Set(parts.flatMap(({ schema }) => keywordIn(schema, 'required') ?? []));
}

/** The schemas that hold for one property of an object; with no name, for any that is not declared. */
export function propertyNodes({ parts }: Branch, name?: string): SchemaNode[] {
  return parts.flatMap((part) => {
    const properties = keywordIn(part.schema, 'properties');
    if (name === undefined || !properties || !Object.hasOwn(properties, name)) {
      return nodesUnder(part, 'additionalProperties');
    }
    return [{ schema: properties[name], pointer: childPointer(`${part.pointer}/properties`, name) }];
  });
}

/** The schemas that hold for one element of an array; with no index, for any after the fixed ones. */
export function itemNodes({ parts }: Branch, index = Number.POSITIVE_INFINITY): SchemaNode[] {
  return parts.flatMap((part) => {
    const { key, fixed, rest } = tupleOf(part.schema);
    if (index >= fixed.length) return nodesUnder(part, rest);
    return [{ schema: fixed[index], pointer: `${part.pointer}/${key}/${index}` }];
  });
}

export function fixedItemCount({ parts }: Branch): number {
  return parts.reduce((most, { schema }) => Math.max(most, tupleOf(schema).fixed.length), 0);
}

export function nodesUnder({ schema, pointer }: Part, key: string): SchemaNode[] {
  return schema[key] === undefined ? [] : [{ schema: schema[key], pointer: `${pointer}/${key}` }];
}

/** Older drafts write a tuple as a list under `items`. */
function tupleOf({ items, prefixItems }: JsonObject) {
  if (Array.isArray(items)) return { key: 'items', fixed: items, rest: 'additionalItems' };
  return { key: 'prefixItems', fixed: Array.isArray(prefixItems) ? prefixItems : [], rest: 'items' };
}

function tagsOf(parts: readonly Part[]): Map<string, Tag> {
  const tags = new Map<string, Tag>();
  const required = requiredNamesOf({ parts });
  for (const { schema } of parts) {
    for (const [name, property] of Object.entries(keywordIn(schema, 'properties') ?? {})) {
      if (!isObject(property)) continue;
      const value =
        Array.isArray(property.enum) && property.enum.length === 1 ? property.enum[0] : property.const;
      if (value !== undefined && typeof value !== 'object')
        tags.set(name, { value, isRequired: required.has(name) });
    }
  }
  return tags;
}

function allowsType({ type: named, nullable }: JsonObject, type: JsonType): boolean {
  const names = (candidate: JsonType) =>
    named === candidate || (Array.isArray(named) && named.includes(candidate));
  if (type === 'null' && nullable === true) return true;
  return names(type) || (type === 'integer' && names('number'));
}

function listedValues(schema: JsonObject): Map<string, unknown>[] {
  const lists = [keywordIn(schema, 'enum'), schema.const === undefined ? undefined : [schema.const]];
  return lists.flatMap((list) => (list ? [new Map(list.map((value) => [canonicalJson(value), value]))] : []));
}
