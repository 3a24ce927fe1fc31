import { isObject } from '../../json/values.js';

const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']);

type Test = (value: unknown) => boolean;

const isAnything: Test = () => true;
const isString: Test = (value) => typeof value === 'string';
const isBoolean: Test = (value) => typeof value === 'boolean';
const isCount: Test = (value) => Number.isInteger(value) && Number(value) >= 0;
const isType: Test = (value) => typeof value === 'string' && TYPES.has(value);
const isScalar: Test = (value) => value === null || typeof value !== 'object';
const isSchema: Test = (value) => isBoolean(value) || isPlainSchema(value);
const listOf = (test: Test) => (value: unknown) =>
  Array.isArray(value) && value.length > 0 && value.every(test);
const setOf = (test: Test) => (value: unknown) =>
  Array.isArray(value) && value.every(test) && new Set(value).size === value.length;
const filledSetOf = (test: Test) => (value: unknown) => listOf(isAnything)(value) && setOf(test)(value);
const isTypeList = filledSetOf(isType);

const each = (keywords: string, test: Test) => keywords.split(' ').map((key) => [key, test] as const);

/** For each common keyword, the values that every dialect allows. */
export const PLAIN_KEYWORDS: ReadonlyMap<string, Test> = new Map([
  ...each('$schema title description format pattern', isString),
  ...each('default const example nullable', isAnything),
  ...each('uniqueItems deprecated readOnly', isBoolean),
  ...each('minimum maximum exclusiveMinimum exclusiveMaximum', Number.isFinite),
  ...each('minLength maxLength minItems maxItems', isCount),
  ...each('items additionalProperties propertyNames not', isSchema),
  ...each('anyOf oneOf allOf', listOf(isSchema)),
  ['type', (value) => isType(value) || isTypeList(value)],
  ['properties', (value) => isObject(value) && Object.values(value).every(isSchema)],
  ['required', setOf(isString)],
  ['enum', filledSetOf(isScalar)],
  ['examples', Array.isArray],
]);

/**
 * Whether a schema uses only common keywords, each rightly, and no reference. Nearly all real ones do, and so
 * are valid without loading and compiling a meta-schema. `false` decides nothing.
 */
export function isPlainSchema(schema: unknown): boolean {
  if (!isObject(schema)) return false;
  for (const key in schema) if (!PLAIN_KEYWORDS.get(key)?.(schema[key])) return false;
  return true;
}
