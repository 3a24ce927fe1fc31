import { isObject, type JsonObject, nameOf } from '../../../json/values.js';
import type { DimensionOutcome, Verdict } from '../../engine/define-dimension.js';
import type { List } from '../../observation/read-list.js';
import { examplesOf } from '../../quote.js';
import type { ReplyFault } from '../../replies/header-fault.js';

type Code = 'complete' | 'undescribed' | 'malformed' | 'refused' | 'not_served';

interface Contract {
  readonly lists: readonly [List, ...List[]];
  /** Why the official clients refuse one of the lists. */
  readonly faults: readonly ReplyFault[];
  /** What must be unique among the items. */
  keyOf(item: JsonObject): unknown;
  isWellFormed(item: JsonObject): boolean;
  isDescribed(item: JsonObject): boolean;
}

/** Prompts and resources share these outcomes. */
export function contractOutcomes(
  noun: string,
  fixes: { form: string; description: string },
): Record<Code, DimensionOutcome> {
  const withdraw = `List the ${noun}, or stop declaring the capability.`;
  return {
    complete: { points: 4, means: `The ${noun} are well-formed, distinct and described.` },
    undescribed: { points: 2, means: `Some ${noun} are not described.`, fix: fixes.description },
    malformed: {
      points: 1,
      means: `Some ${noun} are malformed or repeated, or the list loops.`,
      fix: fixes.form,
    },
    refused: {
      points: 0,
      means: 'The list breaks its schema, so the official clients refuse all of it.',
      fix: 'Correct each field that the evidence points to. Leave an optional field out rather than send null.',
    },
    not_served: { points: 0, means: 'The list method was not found.', fix: withdraw },
  };
}

export function contractVerdict({
  lists,
  faults,
  keyOf,
  isWellFormed,
  isDescribed,
}: Contract): Verdict<Code> {
  if (!lists[0].served) return { outcome: 'not_served' };
  if (faults.length > 0) return { outcome: 'refused', evidence: { faults } };
  const items = lists.flatMap((list) => list.items).map((item) => (isObject(item) ? item : {}));
  const counts = new Map<unknown, number>();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  const naming = (short: JsonObject[]) => ({
    checked: items.length,
    examples: examplesOf(short.map(nameOf)),
  });

  const malformed = items.filter((item) => !isWellFormed(item) || counts.get(keyOf(item)) !== 1);
  if (malformed.length > 0 || lists.some(({ cursorLoop }) => cursorLoop)) {
    return { outcome: 'malformed', evidence: naming(malformed) };
  }
  const undescribed = items.filter((item) => !isDescribed(item));
  if (undescribed.length > 0) return { outcome: 'undescribed', evidence: naming(undescribed) };
  return { outcome: 'complete', evidence: { checked: items.length } };
}
