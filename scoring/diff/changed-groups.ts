import { nameOf } from '../../json/values.js';
import { toolDigest } from '../digest.js';
import { sameJson } from './same-json.js';

/** The definitions that carry one name, on each side. There is more than one only if a server repeats a name. */
export interface NameGroup {
  readonly name: string;
  readonly before: unknown[];
  readonly after: unknown[];
}

/** The names whose definitions are not the same on both sides, sorted, so that list order does not matter. */
export function changedGroups(before: readonly unknown[], after: readonly unknown[]): NameGroup[] {
  if (sameJson(before, after)) return [];
  const groups = new Map<string, NameGroup>();
  const groupOf = (definition: unknown) => {
    const name = nameOf(definition);
    const group = groups.get(name) ?? { name, before: [], after: [] };
    groups.set(name, group);
    return group;
  };
  for (const definition of before) groupOf(definition).before.push(definition);
  for (const definition of after) groupOf(definition).after.push(definition);
  return [...groups.values()]
    .filter((group) => !sameJson(group.before, group.after))
    .sort((first, second) => (first.name < second.name ? -1 : 1));
}

/**
 * Pairs each definition that is only on one side with one from the other. A client may take any of those
 * that share a name, so one with no partner left is compared with one that is already paired.
 */
export function pairsOf({ before, after }: NameGroup): [unknown, unknown][] {
  if (before.length === 1 && after.length === 1) return [[before[0], after[0]]];
  const [earlier, later] = [byDigest(before), byDigest(after)];
  const gone = [...earlier].filter(([digest]) => !later.has(digest)).map(([, definition]) => definition);
  const come = [...later].filter(([digest]) => !earlier.has(digest)).map(([, definition]) => definition);
  const [anyEarlier] = earlier.values();
  const [anyLater] = later.values();
  return Array.from({ length: Math.max(gone.length, come.length) }, (_, index) => [
    index < gone.length ? gone[index] : anyEarlier,
    index < come.length ? come[index] : anyLater,
  ]);
}

export function byDigest(definitions: readonly unknown[]): Map<string, unknown> {
  const entries = definitions.map((definition) => [toolDigest(definition), definition] as const);
  return new Map(entries.sort(([first], [second]) => (first < second ? -1 : 1)));
}
