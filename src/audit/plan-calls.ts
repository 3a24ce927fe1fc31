import { requiredOf, SchemaWalker, typesOf } from '../../classifier/schema-walker.js';
import { isObject, type JsonObject } from '../../json/values.js';
import { validateValue } from '../mcp/tool-call/index.js';
import type { ChosenTool } from './choose-tools.js';
import type { PlannedCall } from './types.js';

const MAX_TRIES = 4;
const TIME_LIMIT_MS = 100;

// Values that no lenient parser turns into the right type, as it would `"1"` or `1`.
const NOT_TEXT = { wrong: 'type' };
const WRONG_TEXT = 'wrong type';

/** One valid call to each tool, then the invalid ones, since those may bring a server down. */
export function planCalls(tools: readonly ChosenTool[], hasTime: () => boolean): PlannedCall[] {
  const invalid = (kind: PlannedCall['kind'], corrupt: typeof withoutRequired) =>
    tools.flatMap(({ name, definition, arguments: valid }): PlannedCall[] => {
      const args = hasTime() ? corrupt(definition.inputSchema, valid) : undefined;
      return args ? [{ kind, tool: name, arguments: args }] : [];
    });
  const wronglyTyped = invalid('wrong_type', withWrongType);
  const [first] = tools;
  // Where no parameter has a type, `arguments` itself still has one.
  if (first && wronglyTyped.length === 0)
    wronglyTyped.push({ kind: 'wrong_type', tool: first.name, arguments: WRONG_TEXT });
  return [
    ...tools.map(
      ({ name, arguments: args }): PlannedCall => ({ kind: 'valid', tool: name, arguments: args }),
    ),
    ...invalid('missing_parameter', withoutRequired),
    ...wronglyTyped,
  ];
}

/** Valid arguments less one that is required. One with a default is kept, since a server may fill it in. */
function withoutRequired(schema: unknown, valid: JsonObject): JsonObject | undefined {
  const parameters = parametersOf(schema);
  const required = requiredOf(new SchemaWalker(schema).partsOf());
  const candidates = Object.keys(valid)
    .filter((name) => !parameters.get(name)?.hasDefault)
    .sort((a, b) => Number(required.has(b)) - Number(required.has(a)))
    .slice(0, MAX_TRIES)
    .map((name) => Object.fromEntries(Object.entries(valid).filter(([key]) => key !== name)));
  return firstInvalid(schema, candidates);
}

/** Valid arguments with one value of a type that the schema rules out, a required one if there is any. */
function withWrongType(schema: unknown, valid: JsonObject): JsonObject | undefined {
  const candidates = [...parametersOf(schema)]
    .filter(([, { types }]) => types.length > 0 && !(types.includes('string') && types.includes('object')))
    .sort(([a], [b]) => Number(Object.hasOwn(valid, b)) - Number(Object.hasOwn(valid, a)))
    .slice(0, MAX_TRIES)
    .map(([name, { types }]) => ({ ...valid, [name]: types.includes('string') ? NOT_TEXT : WRONG_TEXT }));
  return firstInvalid(schema, candidates);
}

/** A server is accused only of accepting what its own schema is shown to forbid. */
function firstInvalid(schema: unknown, candidates: readonly JsonObject[]): JsonObject | undefined {
  return candidates.find(
    (args) => validateValue(schema, args, { timeLimitMs: TIME_LIMIT_MS }).status === 'invalid',
  );
}

function parametersOf(schema: unknown): Map<string, { types: string[]; hasDefault: boolean }> {
  const walker = new SchemaWalker(schema);
  const properties = walker
    .partsOf()
    .flatMap(({ schema: { properties } }) => (isObject(properties) ? Object.entries(properties) : []));
  return new Map(
    properties.map(([name, property]) => {
      const parts = walker.partsOf(property);
      return [name, { types: typesOf(parts), hasDefault: parts.some((part) => 'default' in part.schema) }];
    }),
  );
}
