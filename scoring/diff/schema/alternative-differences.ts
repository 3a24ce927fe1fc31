import { type Branch, typeOfValue } from './branch.js';
import type { BranchIndex } from './choice-differences.js';
import { type Difference, labelOf, type SchemaPosition } from './difference.js';
import type { JsonType } from './keywords.js';
import { noteDifferences } from './rule-differences.js';
import type { Shape } from './schema-reader.js';

const MAX_TAGS_READ = 4;

/** The differences between two branches, for values of one type. */
type CompareBranches = (was: Branch, is: Branch, type: JsonType) => Difference[];

interface Match {
  readonly was: Branch;
  readonly is: Branch;
  readonly type: JsonType;
  readonly differences: Difference[];
  /** How many of the differences refuse something that was valid. */
  readonly refusals: number;
}

/** Compares each old branch with the most similar new one, and reports the branches left unmatched. */
export function alternativeDifferences(
  before: BranchIndex,
  after: BranchIndex,
  place: SchemaPosition,
  compare: CompareBranches,
): Difference[] {
  const matches = before.branches.flatMap((was) => matchesOf(was, after, compare));
  const [first, second] = [before.branches[0], after.branches[0]];
  if (matches.length === 0) return first && second ? noteDifferences(first, second, place) : [];

  const closestTo = new Map<Branch, Match>();
  for (const match of matches) closestTo.set(match.is, closerOf(closestTo.get(match.is), match));
  const changed = matches.flatMap((match) => {
    const rival = closestTo.get(match.is);
    const hasNoSuccessor = rival?.type === match.type && rival.refusals === 0 && match.refusals > 0;
    return hasNoSuccessor ? [alternativeChanged(match.was, 'removed', place)] : match.differences;
  });
  // New types and values are reported elsewhere. These are new alternatives for an existing one.
  const added = after.branches.filter(
    (is) =>
      !closestTo.has(is) &&
      counterpartsOf(is, before).some(
        ([type, earlier]) => earlier.length > 0 && earlier.every((was) => compare(was, is, type).length > 0),
      ),
  );
  return [...changed, ...added.map((is) => alternativeChanged(is, 'added', place))];
}

/** `oneOf` refuses a value that fits two of its members, where `anyOf` takes it. */
export function overlapDifferences(
  was: Shape,
  is: Shape,
  others: readonly Difference[],
  place: SchemaPosition,
): Difference[] {
  const onlyStrictnessMoved =
    was.branches.length === is.branches.length && (!was.overlapping || !is.overlapping);
  const isExplained = others.some(({ movement }) => movement !== 'reworded') && !onlyStrictnessMoved;
  if (was.overlapping === is.overlapping || isExplained) return [];
  const narrows = is.overlapping > was.overlapping;
  const message = `A value that fits several forms of ${labelOf(place)} is ${narrows ? 'now' : 'no longer'} refused.`;
  return [
    { kind: 'rule_changed', movement: narrows ? 'narrowed' : 'widened', pointer: place.pointer, message },
  ];
}

/** The best counterpart for each type and listed value of a branch. Each pair is compared once a type. */
function matchesOf(was: Branch, after: BranchIndex, compare: CompareBranches): Match[] {
  const tried = new Map<Branch, Map<JsonType, Match>>();
  const matchWith = (is: Branch, type: JsonType): Match => {
    const byType = tried.get(is) ?? new Map<JsonType, Match>();
    const match = byType.get(type) ?? matchOf(was, is, type, compare);
    tried.set(is, byType.set(type, match));
    return match;
  };
  const matches = new Set<Match>();
  for (const [type, candidates] of counterpartsOf(was, after)) {
    let best: Match | undefined;
    for (const is of likeliest(was, candidates)) {
      best = closerOf(best, matchWith(is, type));
      if (best.differences.length === 0) break;
    }
    if (best) matches.add(best);
  }
  return [...matches];
}

/** Where a candidate has the same tags, the others need not be tried. */
function likeliest({ tags }: Branch, candidates: Branch[]): Branch[] {
  const wanted = [...tags].slice(0, MAX_TAGS_READ);
  const alike = candidates.filter((is) =>
    wanted.every(([name, { value }]) => is.tags.get(name)?.value === value),
  );
  return alike.length > 0 ? alike : candidates;
}

function matchOf(was: Branch, is: Branch, type: JsonType, compare: CompareBranches): Match {
  const differences = compare(was, is, type);
  const refusals = differences.filter(({ movement }) => movement === 'narrowed' || movement === 'removed');
  return { was, is, type, differences, refusals: refusals.length };
}

function closerOf(first: Match | undefined, second: Match): Match {
  if (!first) return second;
  const lead = first.refusals - second.refusals || first.differences.length - second.differences.length;
  return lead > 0 ? second : first;
}

/** For each type and listed value of a branch, the branches of the other side that take it. */
function counterpartsOf({ types, values }: Branch, other: BranchIndex): [JsonType, Branch[]][] {
  // The rules for `number` also apply to `integer`.
  const wholeIsCovered = types.has('number') && other.takingType('number').length > 0;
  // A `null` beside other types only marks the value as optional, so its description is not compared.
  const isIdle = (type: JsonType) => type === 'null' || (type === 'integer' && wholeIsCovered);
  return [
    ...[...types]
      .filter((type) => !isIdle(type))
      .map((type): [JsonType, Branch[]] => [type, other.takingType(type)]),
    ...[...values].map(([key, value]): [JsonType, Branch[]] => [
      typeOfValue(value),
      other.takingValue(key, value),
    ]),
  ];
}

function alternativeChanged({ parts }: Branch, verb: 'added' | 'removed', place: SchemaPosition): Difference {
  const own = parts.at(-1);
  const common = { kind: `alternative_${verb}`, pointer: (own ?? place).pointer };
  return verb === 'added'
    ? { ...common, movement: 'widened', message: `Added a form of ${labelOf(place)}.`, after: own?.schema }
    : {
        ...common,
        movement: 'narrowed',
        message: `Removed a form of ${labelOf(place)}.`,
        before: own?.schema,
      };
}
