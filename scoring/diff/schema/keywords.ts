import { isObject, type JsonObject } from '../../../json/values.js';

export const TYPES = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string'] as const;
export type JsonType = (typeof TYPES)[number];

const isBoolean = (value: unknown) => typeof value === 'boolean';
const isNumber = (value: unknown) => typeof value === 'number';
const isString = (value: unknown) => typeof value === 'string';
const isSchema = (value: unknown) => isObject(value) || isBoolean(value);
const isList = (value: unknown): value is unknown[] => Array.isArray(value);
const isType = (value: unknown): value is JsonType => TYPES.some((type) => type === value);
const isAnything = (value: unknown): value is unknown => value !== undefined;

function listOf<Item>(isItem: (value: unknown) => value is Item) {
  return (value: unknown): value is Item[] => Array.isArray(value) && value.every(isItem);
}

/** The keywords that the reader understands, each with the test of a well-formed value. */
const KEYWORDS = {
  $schema: isStandardDialect,
  $defs: isObject,
  definitions: isObject,
  $ref: isString,
  allOf: isList,
  anyOf: isList,
  oneOf: isList,
  not: isSchema,
  if: isSchema,
  // biome-ignore lint/suspicious/noThenProperty: JSON Schema names the keyword so, and this table is never awaited.
  then: isSchema,
  else: isSchema,
  type: (value: unknown) => isType(value) || listOf(isType)(value),
  nullable: isBoolean,
  enum: isList,
  const: isAnything,
  minimum: isNumber,
  maximum: isNumber,
  exclusiveMinimum: (value: unknown) => isNumber(value) || isBoolean(value),
  exclusiveMaximum: (value: unknown) => isNumber(value) || isBoolean(value),
  multipleOf: isNumber,
  minLength: isNumber,
  maxLength: isNumber,
  pattern: isString,
  format: isString,
  items: (value: unknown) => isSchema(value) || isList(value),
  prefixItems: isList,
  additionalItems: isSchema,
  unevaluatedItems: isSchema,
  contains: isSchema,
  minContains: isNumber,
  maxContains: isNumber,
  minItems: isNumber,
  maxItems: isNumber,
  uniqueItems: isBoolean,
  properties: isObject,
  required: listOf(isString),
  additionalProperties: isSchema,
  unevaluatedProperties: isSchema,
  patternProperties: isObject,
  propertyNames: isSchema,
  dependentRequired: isObject,
  dependentSchemas: isObject,
  dependencies: isObject,
  minProperties: isNumber,
  maxProperties: isNumber,
};

export type Keyword = keyof typeof KEYWORDS;
type ValueOf<Key extends Keyword> = (typeof KEYWORDS)[Key] extends (value: unknown) => value is infer Value
  ? Value
  : never;

/** The value of a keyword; `undefined` when it is absent or malformed. */
export function keywordIn<Key extends Keyword>(schema: JsonObject, key: Key): ValueOf<Key> | undefined {
  const value = schema[key];
  return KEYWORDS[key](value) ? (value as ValueOf<Key>) : undefined;
}

export function isKeyword(key: string): key is Keyword {
  return Object.hasOwn(KEYWORDS, key);
}

export function isStandardDialect(value: unknown): value is string {
  return (
    isString(value) && /^https?:\/\/json-schema\.org\/(?:draft-0\d\/|draft\/[\d-]+\/)?schema#?$/.test(value)
  );
}
