import { dereference, type Schema, type SchemaDraft } from '@cfworker/json-schema';
import { isObject, nestsDeeperThan } from '../../../json/values.js';
import { copySchema } from './copy-schema.js';
import { dialectOf } from './dialect.js';
import { isSchema, NON_MONOTONIC, UNBOUNDED } from './keywords.js';
import { withinTime } from './within-time.js';

export const MAX_SCHEMA_DEPTH = 128;
export const PREPARATION_LIMIT_MS = 1000;

type Lookup = Record<string, Schema | boolean>;

export interface UsableSchema {
  readonly kind: 'usable';
  readonly root: Schema | boolean;
  readonly draft: SchemaDraft;
  readonly lookup: Lookup;
  /** Its size with every `$ref` written out; infinite where that does not bound the work. */
  readonly weight: number;
  readonly hasPatterns: boolean;
  /** Why a part of the schema can't be applied, if one can't. */
  readonly gap: string | undefined;
  /** Whether a value that fails the rest of the schema surely fails the whole. */
  readonly failureIsSure: boolean;
}

export type PreparedSchema = UsableSchema | { readonly kind: 'unusable'; readonly reason: string };

const prepared = new WeakMap<object, PreparedSchema>();

/** Prepares a schema once: the result is kept for as long as the schema object lives. */
export function prepareSchema(schema: unknown): PreparedSchema {
  if (!isObject(schema)) return prepare(schema);
  const result = prepared.get(schema) ?? prepare(schema);
  prepared.set(schema, result);
  return result;
}

function prepare(schema: unknown): PreparedSchema {
  if (schema === undefined || schema === null) return unusable('there is no schema');
  if (!isSchema(schema)) return unusable('the schema is not an object');
  try {
    return withinTime(PREPARATION_LIMIT_MS, () => resolve(schema));
  } catch (error) {
    return unusable(`the schema could not be read: ${(error as Error).message}`);
  }
}

function resolve(schema: unknown): PreparedSchema {
  const dialect = dialectOf(schema);
  if (!dialect) return unusable('the schema’s $schema names a dialect that is not supported');
  if (nestsDeeperThan(schema, MAX_SCHEMA_DEPTH)) {
    return unusable(`the schema nests more than ${MAX_SCHEMA_DEPTH} levels deep`);
  }
  const { root, nodes, gaps } = copySchema(schema, dialect);
  const lookup = dereference(root);
  const [gap] = [...gaps, ...dropUnresolved(nodes, lookup)];
  const uses = (keywords: readonly string[]) => nodes.some((node) => keywords.some((key) => key in node));
  return {
    kind: 'usable',
    root,
    draft: dialect.draft,
    lookup,
    weight: uses(UNBOUNDED) ? Number.POSITIVE_INFINITY : weigh(root, lookup, new Map()),
    hasPatterns: uses(['pattern', 'patternProperties']),
    gap,
    failureIsSure: gap === undefined || !uses(NON_MONOTONIC),
  };
}

function dropUnresolved(nodes: readonly Schema[], lookup: Lookup): string[] {
  const unresolved = nodes.filter((node) => node.$ref !== undefined && targetOf(node, lookup) === undefined);
  const gaps = unresolved.map(
    ({ $ref }) => `$ref ${JSON.stringify($ref)} is not in the schema, and is never fetched`,
  );
  for (const node of unresolved) delete node.$ref;
  return gaps;
}

function weigh(node: unknown, lookup: Lookup, known: Map<object, number>): number {
  if (typeof node !== 'object' || node === null) return 1;
  let weight = known.get(node);
  if (weight === undefined) {
    // If this node is reached again before it is weighed, there is a cycle.
    known.set(node, Number.POSITIVE_INFINITY);
    const children = [...Object.values(node), targetOf(node, lookup)];
    weight = children.reduce((sum: number, child) => sum + weigh(child, lookup, known), 0);
    known.set(node, weight);
  }
  return weight;
}

function targetOf({ __absolute_ref__: uri }: Schema, lookup: Lookup): Schema | boolean | undefined {
  return typeof uri === 'string' ? lookup[uri] : undefined;
}

function unusable(reason: string): PreparedSchema {
  return { kind: 'unusable', reason };
}
