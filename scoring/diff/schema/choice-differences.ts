import { capitalised } from '../../quote.js';
import { quoteAll } from '../excerpt.js';
import { type Branch, isAnyType, takesUnlisted, typeOfValue, typesOfBranches } from './branch.js';
import { type Difference, labelOf, type SchemaPosition } from './difference.js';
import type { JsonType } from './keywords.js';

/** Finds the branches of one side that take a type or a listed value of the other. */
export class BranchIndex {
  readonly branches: readonly Branch[];
  readonly #open: readonly Branch[];
  readonly #byValue = new Map<string, Branch[]>();

  constructor(branches: readonly Branch[]) {
    this.branches = branches;
    this.#open = branches.filter(({ types }) => types.size > 0);
    for (const branch of branches) {
      for (const key of branch.values.keys()) {
        const listing = this.#byValue.get(key) ?? [];
        listing.push(branch);
        this.#byValue.set(key, listing);
      }
    }
  }

  /** The most branches that one look-up reads. */
  get cost(): number {
    return 1 + this.#open.length;
  }

  takingType(type: JsonType): Branch[] {
    return this.#open.filter(({ types }) => types.has(type));
  }

  takingValue(key: string, value: unknown): Branch[] {
    return this.#byValue.get(key) ?? this.#open.filter((branch) => takesUnlisted(branch, value));
  }

  /** The types and listed values of `other` that no branch here takes. */
  missingFrom(other: BranchIndex): { types: JsonType[]; values: unknown[] } {
    const types = new Set(other.#open.flatMap((branch) => [...branch.types]));
    const values = new Map(other.branches.flatMap((branch) => [...branch.values]));
    return {
      types: [...types].filter((type) => this.takingType(type).length === 0),
      values: [...values.keys()]
        .sort()
        .filter((key) => this.takingValue(key, values.get(key)).length === 0)
        .map((key) => values.get(key)),
    };
  }
}

/** The types and listed values that one side takes and the other does not. */
export function choiceDifferences(
  before: BranchIndex,
  after: BranchIndex,
  place: SchemaPosition,
): Difference[] {
  const [lost, gained] = [after.missingFrom(before), before.missingFrom(after)];
  const [narrows, widens] = [lost, gained].map(({ types, values }) => types.length + values.length > 0);
  if (!narrows && !widens) return [];
  const { pointer } = place;
  const label = labelOf(place);
  const [was, is] = [describe(before.branches), describe(after.branches)];

  if (lost.types.length + gained.types.length > 0 || !sharesType(before, after)) {
    const movement = narrows && widens ? 'removed' : narrows ? 'narrowed' : 'widened';
    const message = `${capitalised(label)} went from ${was} to ${is}.`;
    const keepsTypes = typesOfBranches(before.branches).join() === typesOfBranches(after.branches).join();
    const valuesKind = narrows ? 'values_removed' : 'values_added';
    return [
      { kind: keepsTypes ? valuesKind : 'type_changed', movement, pointer, message, before: was, after: is },
    ];
  }
  const sides = { pointer, before: listed(before.branches), after: listed(after.branches) };
  const differences: Difference[] = [];
  if (narrows) {
    const message = `Removed ${quoteAll(lost.values)} from the values of ${label}.`;
    differences.push({ kind: 'values_removed', movement: 'narrowed', message, ...sides });
  }
  if (widens) {
    const message = `Added ${quoteAll(gained.values)} to the values of ${label}.`;
    differences.push({ kind: 'values_added', movement: 'widened', message, ...sides });
  }
  return differences;
}

function sharesType(before: BranchIndex, after: BranchIndex): boolean {
  const earlier = new Set(listed(before.branches).map(typeOfValue));
  return listed(after.branches).some((value) => earlier.has(typeOfValue(value)));
}

function listed(branches: readonly Branch[]): unknown[] {
  return branches.flatMap(({ values }) => [...values.values()]);
}

function describe(branches: readonly Branch[]): string {
  const types = typesOfBranches(branches.map((branch) => ({ ...branch, values: new Map() })));
  if (isAnyType(types)) return 'any value';
  const values = listed(branches);
  return [...types, ...(values.length > 0 ? [`one of ${quoteAll(values)}`] : [])].join(' or ') || 'nothing';
}
