import { childPointer } from '../../../json/values.js';
import { canonicalJson } from '../../digest.js';
import { capitalised } from '../../quote.js';
import { valueEdits, verbFor } from '../value-edits.js';
import { type Bound, boundsOf, compareTightness } from './bounds.js';
import type { Branch } from './branch.js';
import { type Difference, labelOf, type Movement, type SchemaPosition } from './difference.js';
import { isKeyword, type JsonType, type Keyword, keywordIn } from './keywords.js';

/** Keywords whose values can't be ranked by strictness, so any new value may refuse more. */
const RULES: Readonly<Record<JsonType, readonly Keyword[]>> = {
  string: ['pattern', 'format'],
  number: ['multipleOf'],
  integer: ['multipleOf'],
  array: ['uniqueItems', 'minContains', 'maxContains'],
  object: ['dependentRequired', 'dependencies'],
  boolean: [],
  null: [],
};

/** The distinct values that a branch's parts give one key, by their canonical JSON. */
type Stated = Map<string, { readonly value: unknown; readonly pointer: string }>;

export function boundDifferences(
  before: Branch,
  after: Branch,
  type: JsonType,
  place: SchemaPosition,
): Difference[] {
  const later = boundsOf(after.parts, type);
  return boundsOf(before.parts, type).flatMap((was, index): Difference[] => {
    const is = later[index] ?? was;
    const tightness = compareTightness(is, was);
    if (tightness === 0) return [];
    const [from, to] = [boundText(was), boundText(is)];
    return [
      {
        kind: tightness > 0 ? 'bound_tightened' : 'bound_loosened',
        movement: tightness > 0 ? 'narrowed' : 'widened',
        pointer: is.pointer ?? was.pointer ?? place.pointer,
        message: `The ${is.keyword} of ${labelOf(place)} went from ${from ?? 'none'} to ${to ?? 'none'}.`,
        before: from,
        after: to,
      },
    ];
  });
}

export function ruleDifferences(
  before: Branch,
  after: Branch,
  type: JsonType,
  place: SchemaPosition,
): Difference[] {
  return [...RULES[type], '$ref' as const].flatMap((keyword): Difference[] => {
    const [earlier, later] = [rulesOf(before, keyword), rulesOf(after, keyword)];
    const movement = movementOf(keyword, earlier, later);
    if (!movement) return [];
    const [was, is] = [shown(earlier), shown(later)];
    const verb = verbFor(was, is);
    const pointer = pointerOf(later) ?? pointerOf(earlier) ?? place.pointer;
    const message = `${capitalised(verb)} the ${keyword} rule of ${labelOf(place)}.`;
    return [{ kind: `rule_${verb}`, movement, pointer, message, before: was, after: is }];
  });
}

/** Differences in all that does not decide validity: descriptions, defaults, unknown and malformed keywords. */
export function noteDifferences(before: Branch, after: Branch, place: SchemaPosition): Difference[] {
  const [earlier, later] = [notesOf(before), notesOf(after)];
  return [...new Set([...earlier.keys(), ...later.keys()])].sort().flatMap((key) => {
    const pointer = pointerOf(later.get(key)) ?? pointerOf(earlier.get(key)) ?? place.pointer;
    const edits = valueEdits(
      shown(earlier.get(key)),
      shown(later.get(key)),
      pointer,
      [key],
      ` of ${labelOf(place)}`,
    );
    return edits.map(
      ({ level, ...edit }): Difference => ({
        ...edit,
        movement: level === 'cosmetic' ? 'reworded' : 'noted',
      }),
    );
  });
}

function boundText({ limit, exclusive, pointer }: Bound): number | string | undefined {
  if (pointer === undefined) return undefined;
  return exclusive ? `${limit} (exclusive)` : limit;
}

function movementOf(keyword: Keyword, earlier: Stated, later: Stated): Movement | undefined {
  const implied = (rules: Stated, by: Stated) =>
    [...rules].every(
      ([key, { value }]) =>
        by.has(key) ||
        (keyword === 'multipleOf' &&
          [...by.values()].some((rule) => Number(rule.value) % Number(value) === 0)),
    );
  const [narrows, widens] = [!implied(later, earlier), !implied(earlier, later)];
  if (narrows) return widens ? 'removed' : 'narrowed';
  return widens ? 'widened' : undefined;
}

function rulesOf({ parts }: Branch, keyword: Keyword): Stated {
  const rules: Stated = new Map();
  for (const { schema, pointer, unresolved } of parts) {
    const value = keyword === '$ref' ? unresolved : keywordIn(schema, keyword);
    if (value === undefined || value === false) continue;
    rules.set(canonicalJson(value), { value, pointer: `${pointer}/${keyword}` });
  }
  return rules;
}

function notesOf({ parts }: Branch): Map<string, Stated> {
  const notes = new Map<string, Stated>();
  for (const { schema, pointer } of parts) {
    for (const [key, value] of Object.entries(schema)) {
      if (isKeyword(key) && keywordIn(schema, key) !== undefined) continue;
      const stated: Stated = notes.get(key) ?? new Map();
      notes.set(key, stated.set(canonicalJson(value), { value, pointer: childPointer(pointer, key) }));
    }
  }
  return notes;
}

function shown(stated: Stated | undefined): unknown {
  const values = [...(stated?.keys() ?? [])].sort().map((key) => stated?.get(key)?.value);
  return values.length > 1 ? values : values[0];
}

function pointerOf(stated: Stated | undefined): string | undefined {
  const [first] = stated?.values() ?? [];
  return first?.pointer;
}
