import { isObject } from '../../../json/values.js';

type Test = (value: unknown) => boolean;

const TYPES = new Set<unknown>(['array', 'boolean', 'integer', 'null', 'number', 'object', 'string']);

export const isSchema: Test = (value) => typeof value === 'boolean' || isObject(value);
const isString: Test = (value) => typeof value === 'string';
const isNumber: Test = (value) => typeof value === 'number';
const isType: Test = (value) => TYPES.has(value);
const listOf = (test: Test) => (value: unknown) => Array.isArray(value) && value.every(test);
const mapOf = (test: Test) => (value: unknown) => isObject(value) && Object.values(value).every(test);
const either = (first: Test, second: Test) => (value: unknown) => first(value) || second(value);
const each = (keywords: string, test: Test) => keywords.split(' ').map((keyword) => [keyword, test] as const);

/** The shape that each keyword's value must have for the interpreter to give a true answer. */
export const KEYWORD_SHAPES: ReadonlyMap<string, Test> = new Map([
  ...each('type', either(isType, listOf(isType))),
  ...each('enum', Array.isArray),
  ...each('required', listOf(isString)),
  ...each('$ref $recursiveRef pattern', isString),
  ...each('minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength', isNumber),
  ...each('minItems maxItems minContains maxContains minProperties maxProperties', isNumber),
  ...each('multipleOf', (value) => typeof value === 'number' && value > 0),
  ...each('uniqueItems', (value) => typeof value === 'boolean'),
  ...each('not if then else contains propertyNames additionalItems additionalProperties', isSchema),
  ...each('unevaluatedItems unevaluatedProperties', isSchema),
  ...each('allOf anyOf oneOf prefixItems', listOf(isSchema)),
  ...each('items', either(isSchema, listOf(isSchema))),
  ...each('properties patternProperties dependentSchemas', mapOf(isSchema)),
  ...each('dependentRequired', mapOf(listOf(isString))),
  ...each('dependencies', mapOf(either(isSchema, listOf(isString)))),
]);

/** Keywords whose value maps names, not keywords, to schemas. */
export const NAMED_SCHEMAS: ReadonlySet<string> = new Set([
  '$defs',
  'definitions',
  'dependencies',
  'dependentSchemas',
  'patternProperties',
  'properties',
]);

/** Keywords whose value is data, however much it looks like a schema. */
export const DATA: ReadonlySet<string> = new Set(['const', 'enum', 'required', 'dependentRequired']);

/** Keywords that assert nothing. `format` is among them, as in 2020-12. */
export const ANNOTATIONS: ReadonlySet<string> = new Set(['default', 'example', 'examples', 'format']);

/** Keywords under which leaving a constraint out can turn a valid value invalid. */
export const NON_MONOTONIC: readonly string[] = [
  'if',
  'maxContains',
  'not',
  'oneOf',
  'patternProperties',
  'unevaluatedItems',
  'unevaluatedProperties',
];

/** Keywords whose cost the sizes of the schema and the value don't bound. */
export const UNBOUNDED: readonly string[] = ['$recursiveRef', 'pattern', 'patternProperties', 'uniqueItems'];
