import { isObject, type JsonObject } from '../../json/values.js';
import {
  type Branch,
  isAnyType,
  itemNodes,
  propertyNamesOf,
  propertyNodes,
  requiredNamesOf,
  type SchemaNode,
  typesOfBranches,
} from '../diff/schema/branch.js';
import { propertyPath } from '../diff/schema/difference.js';
import { SchemaReader } from '../diff/schema/schema-reader.js';
import { SchemaTooComplex } from '../diff/schema/work.js';
import { clip } from '../quote.js';
import type { CardComparison } from '../report.js';
import { type Respelling, respellingsOf } from './naming-convention.js';

export const MAX_NESTING = 4;
const MAX_NAMES_SHOWN = 30;
const MAX_NAME_LENGTH = 100;

export type ToolDifference = Omit<CardComparison['differences'][number], 'tool'>;

export interface ToolComparison {
  readonly differences: ToolDifference[];
  readonly respellings: Respelling[];
}

/** One value of a schema: the whole input, a parameter, or the elements of one. */
interface Value {
  readonly reader: SchemaReader;
  readonly branches: readonly Branch[];
}

/** Compares a card's tool with the live one. `undefined` when either side has no schema that can be read. */
export function compareTool(card: JsonObject, live: JsonObject): ToolComparison | undefined {
  const [cardSchema, liveSchema] = [inputSchemaOf(card), inputSchemaOf(live)];
  if (!cardSchema || !liveSchema) return undefined;
  const found: ToolComparison = { differences: [], respellings: [] };
  try {
    compareParameters(rootOf(cardSchema), rootOf(liveSchema), '', 0, found);
  } catch (error) {
    if (error instanceof SchemaTooComplex) return undefined;
    throw error;
  }
  const [inCard, isLive] = [isObject(card.outputSchema), isObject(live.outputSchema)];
  if (inCard !== isLive) {
    found.differences.push({
      kind: 'output_schema_differs',
      severity: 'warning',
      card: inCard,
      live: isLive,
    });
  }
  return found;
}

function inputSchemaOf({ inputSchema, parameters }: JsonObject): JsonObject | undefined {
  if (isObject(inputSchema)) return inputSchema;
  return isObject(parameters) && isObject(parameters.properties) ? parameters : undefined;
}

function compareParameters(
  card: Value,
  live: Value,
  path: string,
  depth: number,
  found: ToolComparison,
): void {
  const [cardNames, liveNames] = [namesOf(card), namesOf(live)];
  // A card may omit the inner schema of a parameter, which is not a mismatch.
  if (depth > 0 && (cardNames.size === 0 || liveNames.size === 0)) return;
  const onlyInCard = [...cardNames].filter((name) => !liveNames.has(name));
  const onlyLive = [...liveNames].filter((name) => !cardNames.has(name));
  for (const respelling of respellingsOf(onlyInCard, onlyLive)) found.respellings.push(respelling);

  const [cardRequired, liveRequired] = [requiredOf(card), requiredOf(live)];
  if (JSON.stringify(cardRequired) !== JSON.stringify(liveRequired)) {
    const sides = { card: shown(cardRequired), live: shown(liveRequired) };
    found.differences.push({
      kind: 'required_differs',
      severity: 'error',
      ...(path && { parameter: path }),
      ...sides,
    });
  }
  const warn = (kind: string, name: string) =>
    found.differences.push({ kind, severity: 'warning', parameter: propertyPath(path, name) });
  for (const name of onlyInCard) warn('parameter_not_served', name);
  for (const name of onlyLive) warn('parameter_not_in_card', name);
  for (const name of cardNames) {
    if (!liveNames.has(name)) continue;
    compareValues(
      parameterOf(card, name),
      parameterOf(live, name),
      propertyPath(path, name),
      depth + 1,
      found,
    );
  }
}

function compareValues(card: Value, live: Value, path: string, depth: number, found: ToolComparison): void {
  const difference = typeDifference(card, live, path.endsWith('[]'));
  if (difference) found.differences.push({ ...difference, parameter: path });
  if (depth >= MAX_NESTING) return;
  compareParameters(card, live, path, depth, found);
  const [cardItems, liveItems] = [itemsOf(card), itemsOf(live)];
  if (cardItems.branches.length > 0 && liveItems.branches.length > 0) {
    compareValues(cardItems, liveItems, `${path}[]`, depth + 1, found);
  }
}

function typeDifference(cardValue: Value, liveValue: Value, isElement: boolean): ToolDifference | undefined {
  const [card, live] = [typesOfBranches(cardValue.branches), typesOfBranches(liveValue.branches)];
  if (card.join() === live.join() || listsWholeNumbers(cardValue, liveValue)) return undefined;
  if (isAnyType(card) || isAnyType(live)) {
    const stated = isAnyType(card) ? { live } : { card };
    return isElement ? undefined : { kind: 'type_not_stated', severity: 'warning', ...stated };
  }
  // Some SDKs add `null` to every optional parameter. Each call that follows the card still works.
  const onlyAddsNull = card.join() === live.filter((type) => type !== 'null').join();
  return { kind: 'type_differs', severity: onlyAddsNull ? 'warning' : 'error', card, live };
}

/** `{type: "number", enum: [1, 2]}` reads as integers, yet names the same type as `{type: "number"}`. */
function listsWholeNumbers(card: Value, live: Value): boolean {
  const widened = ({ branches }: Value) => {
    const namesNumber = branches.some(({ parts }) =>
      parts.some(({ schema }) => [schema.type].flat().includes('number')),
    );
    return typesOfBranches(branches)
      .map((type) => (type === 'integer' && namesNumber ? 'number' : type))
      .sort();
  };
  return widened(card).join() === widened(live).join();
}

function rootOf(schema: JsonObject): Value {
  const reader = new SchemaReader(schema, '/inputSchema');
  return { reader, branches: reader.read(reader.root).branches };
}

function parameterOf(value: Value, name: string): Value {
  const declaring = objectsOf(value).map((branch) => propertyNodes(branch, name));
  return childOf(value, declaring);
}

function itemsOf(value: Value): Value {
  return childOf(
    value,
    value.branches.filter(({ types }) => types.has('array')).map((branch) => itemNodes(branch)),
  );
}

function childOf({ reader }: Value, alternatives: readonly SchemaNode[][]): Value {
  const branches = alternatives
    .filter((nodes) => nodes.length > 0)
    .flatMap((nodes) => reader.read(nodes).branches);
  reader.work.spend(alternatives.length);
  for (const { parts } of branches) reader.work.spendOn(parts);
  return { reader, branches };
}

function objectsOf({ branches }: Value): Branch[] {
  return branches.filter(({ types }) => types.has('object'));
}

function namesOf(value: Value): Set<string> {
  return new Set(
    objectsOf(value)
      .flatMap((branch) => [...propertyNamesOf(branch)])
      .sort(),
  );
}

/** The names that a call must have, whichever alternative it takes. */
function requiredOf(value: Value): string[] {
  const [first = [], ...others] = objectsOf(value).map(requiredNamesOf);
  return [...first].filter((name) => others.every((names) => names.has(name))).sort();
}

function shown(names: readonly string[]): string[] {
  return names.slice(0, MAX_NAMES_SHOWN).map((name) => clip(name, MAX_NAME_LENGTH));
}
