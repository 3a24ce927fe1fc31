import { isObject, type JsonObject, textOf } from '../../json/values.js';
import type { ListingInput, PackageArgument, PackageInput } from '../../scoring/observation/listing.js';

/** A remote's headers or variables. One without a name is left out. */
export function readInputs(inputs: unknown): ListingInput[] {
  return named(inputs).map(readInput);
}

export function readPackageInputs(inputs: unknown): PackageInput[] {
  return named(inputs).map(readPackageInput);
}

/** `undefined` when there are none. */
export function readArguments(list: unknown): PackageArgument[] | undefined {
  const read = objectsIn(list).map((argument): PackageArgument => {
    const isNamed = argument.type !== 'positional' && textOf(argument.name) !== undefined;
    const name = isNamed ? argument.name : (argument.valueHint ?? argument.name);
    return { type: isNamed ? 'named' : 'positional', ...readPackageInput({ ...argument, name }) };
  });
  return read.length > 0 ? read : undefined;
}

/** server.json keeps variables in a map by name. */
export function variablesOf({ variables }: JsonObject): JsonObject[] {
  return Object.entries(isObject(variables) ? variables : {}).map(([name, input]) => ({
    ...(isObject(input) && input),
    name,
  }));
}

function readInput(input: JsonObject): ListingInput {
  return withoutUndefined({
    name: textOf(input.name) ?? '',
    description: textOf(input.description),
    isRequired: input.isRequired === true,
    isSecret: input.isSecret === true,
  });
}

function readPackageInput(input: JsonObject): PackageInput {
  const variables = named(variablesOf(input)).map(readWithValues);
  return { ...readWithValues(input), ...(variables.length > 0 && { variables }) };
}

function readWithValues(input: JsonObject): PackageInput {
  const choices = Array.isArray(input.choices)
    ? input.choices.flatMap((choice) => scalarText(choice) ?? [])
    : [];
  return withoutUndefined({
    ...readInput(input),
    value: scalarText(input.value),
    default: scalarText(input.default),
    format: textOf(input.format),
    choices: choices.length > 0 ? choices : undefined,
    placeholder: textOf(input.placeholder),
  });
}

/** The schema asks for strings, but publishers also write `3000` and `true`. */
function scalarText(value: unknown): string | undefined {
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : textOf(value);
}

function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

function named(list: unknown): JsonObject[] {
  return objectsIn(list).filter(({ name }) => textOf(name));
}

/** So that a listing equals itself after a trip through JSON. */
export function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  const defined: Partial<Fields> = {};
  for (const key in fields) if (fields[key] !== undefined) defined[key] = fields[key];
  return defined as Fields;
}
