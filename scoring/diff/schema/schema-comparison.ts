import { capitalised } from '../../quote.js';
import { quote } from '../excerpt.js';
import { sameJson } from '../same-json.js';
import { alternativeDifferences, overlapDifferences } from './alternative-differences.js';
import {
  type Branch,
  fixedItemCount,
  itemNodes,
  propertyNamesOf,
  propertyNodes,
  requiredNamesOf,
  type SchemaNode,
} from './branch.js';
import { BranchIndex, choiceDifferences } from './choice-differences.js';
import {
  type Difference,
  labelOf,
  type Movement,
  propertyPath,
  reversed,
  type SchemaPosition,
  type SchemaSide,
} from './difference.js';
import type { JsonType } from './keywords.js';
import { boundDifferences, noteDifferences, ruleDifferences } from './rule-differences.js';
import type { SchemaReader, Shape } from './schema-reader.js';
import { type Subschema, subschemasOf } from './subschemas.js';
import { MAX_SCHEMA_DEPTH, SchemaTooComplex, SMALL_OPERATIONS_PER_STEP, type WorkAllowance } from './work.js';

/** Compares two schemas, at any depth. It throws `SchemaTooComplex` when it can't finish. */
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

  #nodes(before: readonly SchemaNode[], after: readonly SchemaNode[], parent: SchemaPosition): Difference[] {
    const pointer = (after[0] ?? before[0])?.pointer;
    if (pointer === undefined || this.#isWrittenAlike(before, after)) return [];
    if (parent.depth > MAX_SCHEMA_DEPTH) throw new SchemaTooComplex();
    const place = { ...parent, pointer, depth: parent.depth + 1 };
    const [was, is] = [this.#before.read(before), this.#after.read(after)];
    return this.#once(was.id + is.id, () => this.#shapes(was, is, place));
  }

  #isWrittenAlike(before: readonly SchemaNode[], after: readonly SchemaNode[]): boolean {
    if (this.#before.hasReferences || before.length !== after.length) return false;
    return before.every(({ schema }, index) => sameJson(schema, after[index]?.schema));
  }

  /** Compares a pair once. A recursive occurrence counts as equal, since the outer one reports the differences. */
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
      // Results that assumed this pair to be equal are no longer valid.
      for (const key of [...this.#results.keys()].slice(settled)) this.#results.delete(key);
    }
    this.#open.delete(pair);
    this.#results.set(pair, differences);
    return differences;
  }

  #shapes(was: Shape, is: Shape, place: SchemaPosition): Difference[] {
    const [before, after] = [new BranchIndex(was.branches), new BranchIndex(is.branches)];
    const casesOf = ({ branches }: Shape) => branches.reduce((sum, { values }) => sum + 1 + values.size, 0);
    this.#work.spend((casesOf(was) * after.cost + casesOf(is) * before.cost) / SMALL_OPERATIONS_PER_STEP);
    const differences = distinct([
      ...choiceDifferences(before, after, place),
      ...this.#alternatives(before, after, place),
    ]);
    this.#work.spend(differences.length);
    return [...differences, ...overlapDifferences(was, is, differences, place)];
  }

  #alternatives(before: BranchIndex, after: BranchIndex, place: SchemaPosition): Difference[] {
    return alternativeDifferences(before, after, place, (was, is, type) =>
      this.#branches(was, is, type, place),
    );
  }

  #branches(was: Branch, is: Branch, type: JsonType, place: SchemaPosition): Difference[] {
    this.#work.spendOn([...was.parts, ...is.parts]);
    // Listed values have already been checked against the bounds.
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

  #properties(was: Branch, is: Branch, parent: SchemaPosition): Difference[] {
    const [hadNames, hasNames] = [propertyNamesOf(was), propertyNamesOf(is)];
    const [wasRequired, isRequired] = [requiredNamesOf(was), requiredNamesOf(is)];
    const names = new Set([...hadNames, ...hasNames, ...wasRequired, ...isRequired]);
    this.#work.spend(names.size * (was.parts.length + is.parts.length));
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

  #undeclared(was: Branch, is: Branch, place: SchemaPosition): Difference[] {
    const [before, after] = [propertyNodes(was), propertyNodes(is)];
    const wasClosed = this.#before.read(before).branches.length === 0;
    const isClosed = this.#after.read(after).branches.length === 0;
    if (wasClosed === isClosed)
      return this.#nodes(before, after, { ...place, path: propertyPath(place.path, '*') });
    // Allowing extra fields in an output is as harmless to its readers as adding a field.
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

  #items(was: Branch, is: Branch, place: SchemaPosition): Difference[] {
    const count = Math.max(fixedItemCount(was), fixedItemCount(is));
    this.#work.spend(count * (was.parts.length + is.parts.length));
    return [...Array(count).keys(), undefined].flatMap((index) =>
      this.#nodes(itemNodes(was, index), itemNodes(is, index), {
        ...place,
        path: `${place.path}[${index ?? ''}]`,
      }),
    );
  }

  #conditions(
    before: Map<string, Subschema>,
    after: Map<string, Subschema>,
    place: SchemaPosition,
  ): Difference[] {
    this.#work.spend(before.size + after.size);
    return [...new Map([...before, ...after])].flatMap(([key, { keyword, nodes }]): Difference[] => {
      const [was = [], is = []] = [before.get(key)?.nodes, after.get(key)?.nodes];
      const isOnBothSides = was.length > 0 && is.length > 0;
      // These two refuse values even when they are empty, so a missing one differs from `{}`.
      if (!isOnBothSides && (keyword === 'not' || keyword === 'contains')) {
        return [conditionChanged(keyword, nodes, is.length > 0, place)];
      }
      if (!isOnBothSides && keyword === 'if') return [];
      const inner = this.#nodes(was, is, { ...place, path: propertyPath(place.path, `(${keyword})`) });
      return inner.map((difference) => ({
        ...difference,
        movement: movementThrough(keyword, difference.movement, isOnBothSides, is.length > 0),
      }));
    });
  }

  /** Uses the larger remaining allowance, since a short schema may be compared with a long equivalent. */
  get #work(): WorkAllowance {
    return this.#before.work.left > this.#after.work.left ? this.#before.work : this.#after.work;
  }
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
  place: SchemaPosition,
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

/** The branches of a shape share parts, so one difference can be found through several of them. */
function distinct(differences: readonly Difference[]): Difference[] {
  const keyOf = ({ movement, pointer, message }: Difference) =>
    `${movement} ${pointer.slice(-200)} ${message}`;
  return [...new Map(differences.map((difference) => [keyOf(difference), difference])).values()];
}
