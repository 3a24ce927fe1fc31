import type { JsonObject } from '../../../json/values.js';
import { canonicalJson } from '../../digest.js';
import type { Part } from './branch.js';

export const MAX_SCHEMA_DEPTH = 64;

/** A step is roughly the work of reading one keyword. This many characters or look-ups count as one. */
export const SMALL_OPERATIONS_PER_STEP = 50;

export const MIN_STEPS = 2000;
export const MAX_STEPS = 500_000;

/** Keywords that hold subschemas. The work on those is counted when they are read. */
const NESTING = new Set([
  'properties',
  'items',
  'prefixItems',
  'allOf',
  'anyOf',
  'oneOf',
  '$defs',
  'definitions',
]);

/** The schema is too deep, or has too many combinations, to be read whole. */
export class SchemaTooComplex extends Error {}

/** Limits the work on a schema by its size, so many small schemas may cost no more than a large one. */
export class WorkAllowance {
  readonly #weights = new Map<JsonObject, number>();
  #left: number;

  constructor(characters: number) {
    this.#left = Math.min(MAX_STEPS, MIN_STEPS + characters);
  }

  get left(): number {
    return this.#left;
  }

  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw new SchemaTooComplex();
  }

  /** Counts the work of one pass over the parts. */
  spendOn(parts: readonly Part[]): void {
    this.spend(1);
    for (const { schema } of parts) {
      const weight = this.#weights.get(schema) ?? weightOf(schema);
      this.#weights.set(schema, weight);
      this.spend(weight);
    }
  }
}

function weightOf(schema: JsonObject): number {
  const countOf = (value: unknown) => (typeof value === 'object' && value ? Object.keys(value).length : 0);
  let characters = 0;
  for (const [key, value] of Object.entries(schema)) {
    if (!NESTING.has(key) || typeof value !== 'object') characters += canonicalJson(value).length;
  }
  const members = countOf(schema) + countOf(schema.properties) + countOf(schema.enum);
  return members + characters / SMALL_OPERATIONS_PER_STEP;
}
