import { quote } from '../excerpt.js';
import { capitalised } from '../value-edits.js';
import {
  type Branch,
  fixedItemCount,
  itemNodes,
  propertyNamesOf,
  propertyNodes,
  requiredNamesOf,
  type SchemaNode,
  typeOfValue,
} from './branch.js';
import { BranchIndex, choiceDifferences } from './choice-differences.js';
import {
  type Difference,
  labelOf,
  type Movement,
  type Place,
  propertyPath,
  reversed,
  type SchemaSide,
} from './difference.js';
import type { JsonType } from './keywords.js';
import { boundDifferences, noteDifferences, ruleDifferences } from './rule-differences.js';
import {
  MAX_SCHEMA_DEPTH,
  type SchemaReader,
  SchemaTooComplex,
  type Shape,
  weightOf,
} from './schema-reader.js';
import { type Subschema, subschemasOf } from './subschemas.js';

/** Holds one schema against another, at any depth. It throws `SchemaTooComplex` when it can't finish. */
export class SchemaComparison {
  readonly #before: SchemaReader;
  readonly #after: SchemaReader;
  readonly #results = new Map<string, Difference[]>();
  /** The pairs being compared, and whether a recursive type has come back to each. */
  readonly #open = new Map<string, boolean>();

  constructor(before: SchemaReader, after: SchemaReader) {
    this.#before = before;
    this.#after = after;
  }

  differences(side: SchemaSide): Difference[] {
    return this.#nodes(this.#before.root, this.#after.root, { side, path: '', pointer: '', depth: 0 });
  }

  #nodes(before: readonly SchemaNode[], after: readonly SchemaNode[], parent: Place): Difference[] {
    const pointer = (after[0] ?? before[0])?.pointer;
    if (pointer === undefined) return [];
    if (parent.depth > MAX_SCHEMA_DEPTH) throw new SchemaTooComplex();
    const place = { ...parent, pointer, depth: parent.depth + 1 };
    const [was, is] = [this.#before.read(before), this.#after.read(after)];
    // Booleans and other plain values have no identity, so what is found of one says nothing of its place.
    const isShared = [...before, ...after].some(({ schema }) => typeof schema === 'object');
    return isShared
      ? this.#once(`${was.id}/${is.id}`, () => this.#shapes(was, is, place))
      : this.#shapes(was, is, place);
  }

  /** Compares a pair once. A pair met again inside itself counts as equal there: the outer one reports. */
  #once(pair: string, compare: () => Difference[]): Difference[] {
    if (this.#open.has(pair)) {
      this.#open.set(pair, true);
      return [];
    }
    const known = this.#results.get(pair);
    if (known) return known;
    const settled = this.#results.size;
    this.#open.set(pair, false);
    const differences = compare();
    if (this.#open.get(pair) && differences.length > 0) {
      // What was found on the premise that this pair is equal no longer holds.
      for (const key of [...this.#results.keys()].slice(settled)) this.#results.delete(key);
    }
    this.#open.delete(pair);
    this.#results.set(pair, differences);
    return differences;
  }

  #shapes(was: Shape, is: Shape, place: Place): Difference[] {
    const [before, after] = [new BranchIndex(was.branches), new BranchIndex(is.branches)];
    const casesOf = ({ branches }: Shape) => branches.reduce((sum, { values }) => sum + 1 + values.size, 0);
    this.#spend(casesOf(was) * after.cost + casesOf(is) * before.cost);
    const differences = distinct([
      ...choiceDifferences(before, after, place),
      ...this.#matched(before, after, place),
    ]);
    this.#spend(differences.length);
    return [...differences, ...overlapDifferences(was, is, differences, place)];
  }

  /** Holds each earlier branch against the later one that is most like it. */
  #matched(before: BranchIndex, after: BranchIndex, place: Place): Difference[] {
    const found = new Set<Difference[]>();
    const matched = new Set<Branch>();
    for (const was of before.branches) {
      const tried = new Map<Branch, Map<JsonType, Difference[]>>();
      const compare = (is: Branch, type: JsonType) => {
        const byType = tried.get(is) ?? new Map<JsonType, Difference[]>();
        const differences = byType.get(type) ?? this.#branches(was, is, type, place);
        tried.set(is, byType.set(type, differences));
        return differences;
      };
      for (const [type, candidates] of counterpartsOf(was, after)) {
        const best = closest(candidates, (is) => compare(is, type));
        if (!best) continue;
        matched.add(best);
        found.add(compare(best, type));
      }
    }
    const [first, second] = [before.branches[0], after.branches[0]];
    if (matched.size === 0 && first && second) found.add(noteDifferences(first, second, place));
    const added = after.branches.filter(
      (is) => !matched.has(is) && this.#isNewAlternative(is, before, place),
    );
    return [...[...found].flat(), ...added.map((branch) => alternativeAdded(branch, place))];
  }

  /** A new type or value is reported as such, so this is a new form of a type that was there. */
  #isNewAlternative(is: Branch, before: BranchIndex, place: Place): boolean {
    return counterpartsOf(is, before).some(
      ([type, candidates]) =>
        candidates.length > 0 && candidates.every((was) => this.#branches(was, is, type, place).length > 0),
    );
  }

  #branches(was: Branch, is: Branch, type: JsonType, place: Place): Difference[] {
    this.#spend(weightOf(was.parts) + weightOf(is.parts));
    // Listed values have already been held against the bounds.
    const bothOpen = was.types.has(type) && is.types.has(type);
    return [
      ...noteDifferences(was, is, place),
      ...(bothOpen ? boundDifferences(was, is, type, place) : []),
      ...ruleDifferences(was, is, type, place),
      ...(type === 'object'
        ? [...this.#properties(was, is, place), ...this.#undeclared(was, is, place)]
        : []),
      ...(type === 'array' ? this.#items(was, is, place) : []),
      ...this.#conditions(subschemasOf(was, type), subschemasOf(is, type), place),
    ];
  }

  #properties(was: Branch, is: Branch, parent: Place): Difference[] {
    const [hadNames, hasNames] = [propertyNamesOf(was), propertyNamesOf(is)];
    const [wasRequired, isRequired] = [requiredNamesOf(was), requiredNamesOf(is)];
    const names = new Set([...hadNames, ...hasNames, ...wasRequired, ...isRequired]);
    this.#spend(names.size * (was.parts.length + is.parts.length));
    const noun = parent.side === 'input' ? 'parameter' : 'output field';
    const kindOf = (verb: string) => `${noun.replace(' ', '_')}_${verb}`;

    return [...names].sort().flatMap((name): Difference[] => {
      const place = { ...parent, path: propertyPath(parent.path, name) };
      const [before, after] = [propertyNodes(was, name), propertyNodes(is, name)];
      const subject = `${noun} ${quote(place.path)}`;
      const need = isRequired.has(name) ? 'required' : 'optional';
      const isNewlyRequired = isRequired.has(name) && !wasRequired.has(name);
      const { pointer } = (hasNames.has(name) ? after[0] : before[0]) ?? parent;
      if (hadNames.has(name) && !hasNames.has(name)) {
        const message = `Removed the ${subject}.`;
        return [
          { kind: kindOf('removed'), movement: 'removed', pointer, message, before: before[0]?.schema },
        ];
      }
      if (hasNames.has(name) && !hadNames.has(name)) {
        const movement = isNewlyRequired ? 'narrowed' : 'noted';
        const message = `Added the ${need} ${subject}.`;
        return [{ kind: kindOf('added'), movement, pointer, message, after: after[0]?.schema }];
      }
      const inner = hasNames.has(name) ? this.#nodes(before, after, place) : [];
      if (wasRequired.has(name) === isRequired.has(name)) return inner;
      const movement = isNewlyRequired ? 'narrowed' : 'widened';
      return [
        { kind: `now_${need}`, movement, pointer, message: `The ${subject} is now ${need}.` },
        ...inner,
      ];
    });
  }

  #undeclared(was: Branch, is: Branch, place: Place): Difference[] {
    const [before, after] = [propertyNodes(was), propertyNodes(is)];
    const wasClosed = this.#before.read(before).branches.length === 0;
    const isClosed = this.#after.read(after).branches.length === 0;
    if (wasClosed === isClosed)
      return this.#nodes(before, after, { ...place, path: propertyPath(place.path, '*') });
    // An output that may carry more fields breaks its readers no more than a new field does.
    const opened: Movement = place.side === 'input' ? 'widened' : 'noted';
    return [
      {
        kind: isClosed ? 'object_closed' : 'object_opened',
        movement: isClosed ? 'narrowed' : opened,
        pointer: (after[0] ?? before[0] ?? place).pointer,
        message: `${capitalised(labelOf(place))} ${isClosed ? 'no longer' : 'now'} allows undeclared properties.`,
      },
    ];
  }

  #items(was: Branch, is: Branch, place: Place): Difference[] {
    const count = Math.max(fixedItemCount(was), fixedItemCount(is));
    this.#spend(count * (was.parts.length + is.parts.length));
    return [...Array(count).keys(), undefined].flatMap((index) =>
      this.#nodes(itemNodes(was, index), itemNodes(is, index), {
        ...place,
        path: `${place.path}[${index ?? ''}]`,
      }),
    );
  }

  #conditions(before: Map<string, Subschema>, after: Map<string, Subschema>, place: Place): Difference[] {
    this.#spend(before.size + after.size);
    return [...new Map([...before, ...after])].flatMap(([key, { keyword, nodes }]): Difference[] => {
      const [was = [], is = []] = [before.get(key)?.nodes, after.get(key)?.nodes];
      const isOnBothSides = was.length > 0 && is.length > 0;
      // These two refuse values even when they are empty, so to be absent is not to be `{}`.
      if (!isOnBothSides && (keyword === 'not' || keyword === 'contains')) {
        return [conditionChanged(keyword, nodes, is.length > 0, place)];
      }
      if (!isOnBothSides && keyword === 'if') return [];
      const inner = this.#nodes(was, is, { ...place, path: `${place.path}(${keyword})` });
      return inner.map((difference) => ({
        ...difference,
        movement: movementThrough(keyword, difference.movement, isOnBothSides, is.length > 0),
      }));
    });
  }

  #spend(steps: number): void {
    // Charged to the side with more left, as a short schema may be held against a long spelling of itself.
    (this.#before.stepsLeft > this.#after.stepsLeft ? this.#before : this.#after).spend(steps);
  }
}

/** For each type and listed value of a branch, the branches of the other side that take it. */
function counterpartsOf({ types, values }: Branch, other: BranchIndex): [JsonType, Branch[]][] {
  // Nothing but its type can be said of `null`, and a number's rules cover the whole ones.
  const wholeIsCovered = types.has('number') && other.takingType('number').length > 0;
  const open = [...types].filter((type) => type !== 'null' && !(type === 'integer' && wholeIsCovered));
  return [
    ...open.map((type): [JsonType, Branch[]] => [type, other.takingType(type)]),
    ...[...values].map(([key, value]): [JsonType, Branch[]] => [
      typeOfValue(value),
      other.takingValue(key, value),
    ]),
  ];
}

/** The candidate that refuses least of what was valid, and of those the one that differs least. */
function closest(
  candidates: readonly Branch[],
  compare: (branch: Branch) => Difference[],
): Branch | undefined {
  let best: { branch: Branch; refusals: number; count: number } | undefined;
  for (const branch of candidates) {
    const differences = compare(branch);
    const count = differences.length;
    if (count === 0) return branch;
    const refusals = differences.filter(
      ({ movement }) => movement === 'narrowed' || movement === 'removed',
    ).length;
    if (!best || (refusals - best.refusals || count - best.count) < 0) best = { branch, refusals, count };
  }
  return best?.branch;
}

/** What a difference inside a condition does to the schema that holds the condition. */
function movementThrough(
  keyword: string,
  movement: Movement,
  isOnBothSides: boolean,
  isPresent: boolean,
): Movement {
  if (movement === 'reworded') return movement;
  if (!isOnBothSides) return isPresent ? 'narrowed' : 'widened';
  if (keyword === 'if') return 'removed';
  return keyword === 'not' ? reversed(movement) : movement;
}

function conditionChanged(
  keyword: string,
  [node]: readonly SchemaNode[],
  isAdded: boolean,
  place: Place,
): Difference {
  const { pointer } = node ?? place;
  const rule = `the ${keyword} rule of ${labelOf(place)}.`;
  return isAdded
    ? { kind: 'rule_added', movement: 'narrowed', pointer, message: `Added ${rule}`, after: node?.schema }
    : {
        kind: 'rule_removed',
        movement: 'widened',
        pointer,
        message: `Removed ${rule}`,
        before: node?.schema,
      };
}

function alternativeAdded({ parts }: Branch, place: Place): Difference {
  const { pointer } = parts.at(-1) ?? place;
  const message = `Added another form of ${labelOf(place)}.`;
  return { kind: 'alternative_added', movement: 'widened', pointer, message, after: parts.at(-1)?.schema };
}

/** `oneOf` refuses a value that fits two of its members, where `anyOf` takes it. */
function overlapDifferences(
  was: Shape,
  is: Shape,
  others: readonly Difference[],
  place: Place,
): Difference[] {
  const onlyStrictnessMoved =
    was.branches.length === is.branches.length && (!was.overlapping || !is.overlapping);
  const isExplained = others.some(({ movement }) => movement !== 'reworded') && !onlyStrictnessMoved;
  if (was.overlapping === is.overlapping || isExplained) return [];
  const narrows = is.overlapping > was.overlapping;
  const verdict = narrows ? 'now refused' : 'no longer refused';
  const message = `A value that fits several forms of ${labelOf(place)} is ${verdict}.`;
  return [
    { kind: 'rule_changed', movement: narrows ? 'narrowed' : 'widened', pointer: place.pointer, message },
  ];
}

/** The branches of a shape share parts, so one difference can be found through several of them. */
function distinct(differences: readonly Difference[]): Difference[] {
  const keyOf = ({ movement, pointer, message }: Difference) =>
    `${movement} ${pointer.slice(-200)} ${message}`;
  return [...new Map(differences.map((difference) => [keyOf(difference), difference])).values()];
}
