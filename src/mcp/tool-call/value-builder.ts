import {
  choicesOf,
  MAX_PARAMETER_DEPTH,
  requiredOf,
  type SchemaPart,
  SchemaWalker,
  typesOf,
} from '../../../classifier/schema-walker.js';
import { childPointer, isObject, type JsonObject, pointerKeys } from '../../../json/values.js';
import type { SchemaProblem } from './problems.js';
import { numbersAt, sampleNumbers, sampleStrings } from './sample-scalars.js';

export const MAX_VALUES = 2000;
const MAX_SHAPES = 16;
const MAX_CANDIDATES = 100;

/** The schemas that apply together once each `anyOf` and `oneOf` has been decided. */
type Shape = readonly SchemaPart[];
type Candidate = () => unknown;

/** Builds a small value for a schema. Each place has candidates, best first; `revise` moves on from failed ones. */
export class ValueBuilder {
  readonly #schema: unknown;
  #walker: SchemaWalker;
  #built = 0;
  /** For each place in the value, the candidate that is in use and how many there are. */
  readonly #picks = new Map<string, { index: number; count: number }>();
  /** Places that turned out to be needed, through `if` or a dependency. */
  readonly #needed = new Set<string>();

  constructor(schema: unknown) {
    this.#schema = schema;
    this.#walker = new SchemaWalker(schema);
  }

  build(): unknown {
    this.#walker = new SchemaWalker(this.#schema);
    this.#built = 0;
    return this.#valueAt('', [this.#schema]);
  }

  /** Changes what the next `build` gives at each problem's place. False when there is nothing left to try. */
  revise(problems: readonly SchemaProblem[]): boolean {
    const places = new Map(problems.map(({ pointer, keyword }) => [pointer, keyword]));
    const revised = [...places].map(([pointer, keyword]) => {
      const isMissing = /^(?:required|depend)/.test(keyword) && !this.#needed.has(pointer);
      return isMissing ? this.#needed.add(pointer) : this.#advance(pointer);
    });
    return revised.some(Boolean);
  }

  #advance(pointer: string): boolean {
    // A failed alternative is reported at its top, though the cause may be any value inside it.
    const inside = [...this.#picks.keys()].filter((place) => place.startsWith(`${pointer}/`));
    const order = [pointer, ...inside.reverse(), ...ancestorsOf(pointer)];
    const place = order.find((at) => {
      const pick = this.#picks.get(at);
      return pick && pick.index + 1 < pick.count;
    });
    const pick = place === undefined ? undefined : this.#picks.get(place);
    if (!pick) return false;
    pick.index++;
    for (const below of this.#picks.keys()) if (below.startsWith(`${place}/`)) this.#picks.delete(below);
    return true;
  }

  #valueAt(pointer: string, nodes: readonly unknown[], firstPick = 0): unknown {
    if (++this.#built > MAX_VALUES || ancestorsOf(pointer).length > MAX_PARAMETER_DEPTH) return null;
    const shapes = this.#shapesOf(nodes.flatMap((node) => this.#certainParts(node)));
    const candidates = [
      ...shapes.flatMap((shape) => this.#candidatesOf(shape, pointer)).slice(0, MAX_CANDIDATES),
      ...(shapes.some((shape) => typesOf(shape).includes('null')) ? [() => null] : []),
    ];
    const index = this.#picks.get(pointer)?.index ?? firstPick;
    this.#picks.set(pointer, { index, count: candidates.length });
    return (candidates[index] ?? candidates[0])?.() ?? null;
  }

  #certainParts(node: unknown): SchemaPart[] {
    return this.#walker.partsOf(node ?? true).filter(({ always }) => always);
  }

  #shapesOf(parts: Shape, decided: readonly unknown[] = []): Shape[] {
    const choice = parts
      .flatMap(({ schema }) => [schema.anyOf, schema.oneOf])
      .find((members) => Array.isArray(members) && !decided.includes(members));
    if (!Array.isArray(choice) || decided.length >= MAX_PARAMETER_DEPTH) return [parts];
    const shapes: Shape[] = [];
    for (const member of choice) {
      if (shapes.length >= MAX_SHAPES) break;
      shapes.push(...this.#shapesOf([...parts, ...this.#certainParts(member)], [...decided, choice]));
    }
    return shapes;
  }

  #candidatesOf(shape: Shape, pointer: string): Candidate[] {
    const schemas = shape.map(({ schema }) => schema);
    const choices = choicesOf(shape);
    const given = [...schemas.flatMap(suggestedBy), ...choices].filter((value) => value !== null);
    const suggested = given.map((value) => () => structuredClone(value));
    if (choices.length > 0) return suggested;
    const types = typesOf(shape);
    const made = (types.length > 0 ? types : impliedTypes(schemas, pointer)).flatMap((type): Candidate[] => {
      if (type === 'object') return [() => this.#objectAt(pointer, shape)];
      if (type === 'array') return [() => this.#arrayAt(pointer, schemas)];
      return scalarsOf(type, schemas).map((value) => () => value);
    });
    // An example of the whole arguments is seldom the smallest.
    return pointer === '' ? [...made, ...suggested] : [...suggested, ...made];
  }

  #objectAt(pointer: string, shape: Shape): JsonObject {
    const schemas = shape.map(({ schema }) => schema);
    const names = requiredOf(shape);
    for (const place of this.#needed) {
      if (ancestorsOf(place)[0] === pointer) names.add(pointerKeys(place).at(-1) ?? '');
    }
    const least = Math.max(0, ...numbersAt(schemas, 'minProperties'));
    const declared = schemas.flatMap(({ properties }) =>
      isObject(properties) ? Object.keys(properties) : [],
    );
    for (const name of [...declared, ...'abcdefgh']) if (names.size < least) names.add(name);
    return Object.fromEntries(
      [...names].map((name) => [
        name,
        this.#valueAt(childPointer(pointer, name), propertyNodes(schemas, name)),
      ]),
    );
  }

  #arrayAt(pointer: string, schemas: readonly JsonObject[]): unknown[] {
    const contained = schemas.flatMap(({ contains }) => (contains ? [contains] : []));
    const least = Math.max(
      contained.length,
      ...numbersAt(schemas, 'minItems'),
      ...numbersAt(schemas, 'minContains'),
    );
    const unique = schemas.some(({ uniqueItems }) => uniqueItems === true);
    return Array.from({ length: Math.min(least, MAX_VALUES) }, (_, index) => {
      const nodes = [...schemas.map((schema) => itemNode(schema, index)), ...contained];
      return this.#valueAt(`${pointer}/${index}`, nodes, unique ? index : 0);
    });
  }
}

function suggestedBy(schema: JsonObject): unknown[] {
  const examples = Array.isArray(schema.examples) ? schema.examples : [];
  return [schema.default, ...examples, schema.example].filter((value) => value !== undefined && value !== '');
}

function scalarsOf(type: string, schemas: readonly JsonObject[]): unknown[] {
  if (type === 'null') return [];
  if (type === 'boolean') return [false, true];
  const isNumeric = type === 'number' || type === 'integer';
  return [
    ...new Set<unknown>(isNumeric ? sampleNumbers(schemas, type === 'integer') : sampleStrings(schemas)),
  ];
}

function impliedTypes(schemas: readonly JsonObject[], pointer: string): string[] {
  const has = (...keywords: string[]) => schemas.some((schema) => keywords.some((key) => key in schema));
  if (pointer === '' || has('properties', 'required')) return ['object'];
  if (has('items', 'prefixItems', 'minItems')) return ['array'];
  return has('minimum', 'maximum') ? ['number'] : ['string', 'number', 'boolean'];
}

function propertyNodes(schemas: readonly JsonObject[], name: string): unknown[] {
  return schemas.map(({ properties, additionalProperties }) =>
    isObject(properties) && Object.hasOwn(properties, name) ? properties[name] : additionalProperties,
  );
}

function itemNode({ prefixItems, items, additionalItems }: JsonObject, index: number): unknown {
  if (Array.isArray(items)) return items[index] ?? additionalItems;
  return (Array.isArray(prefixItems) ? prefixItems[index] : undefined) ?? items;
}

/** Nearest first, ending with the root. */
function ancestorsOf(pointer: string): string[] {
  const steps = pointer.split('/');
  return steps.slice(1).map((_, index) => steps.slice(0, -index - 1).join('/'));
}
