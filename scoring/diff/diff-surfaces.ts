import {
  classifyTool,
  poisoningIn,
  readablePart,
  sharedSizeLimit,
  TEXT_UNREAD,
} from '../../classifier/index.js';
import { isObject, type JsonObject, textOf } from '../../json/values.js';
import { withProtocolSpelling } from '../digest.js';
import { capitalised } from '../quote.js';
import { Baseline } from './baseline.js';
import { type Change, type Diff, worstLevel } from './change.js';
import { byDigest, changedGroups, type NameGroup, pairsOf } from './changed-groups.js';
import { byLevel, type Edit, toChanges } from './edit.js';
import { labelEdits, poisoningEdits, powerGained, powersOf, priceEdits } from './label-edits.js';
import { promptEdits } from './prompt-edits.js';
import { toolEdits } from './tool-edits.js';
import { valueEdits, verbFor, wordingEdits } from './value-edits.js';

export interface DiffSide {
  readonly tools: readonly unknown[];
  /** `null` when they could not be read; prompts are then not compared. */
  readonly prompts: readonly unknown[] | null;
  readonly instructions: string | null;
}

type Listed = 'tool' | 'prompt';
type Pair = readonly [before: unknown, after: unknown];

/** Grades the changes between two tool lists. */
export function diffTools(before: readonly unknown[], after: readonly unknown[]): Diff {
  const rest = { prompts: null, instructions: null };
  return diffSurfaces({ tools: before, ...rest }, { tools: after, ...rest });
}

/** Grades the changes to a server's tools, prompts and instructions. The most serious come first. */
export function diffSurfaces(before: DiffSide, after: DiffSide): Diff {
  const baseline = new Baseline(before.tools, [...(before.prompts ?? []), before.instructions]);
  const groups = [
    ...listedGroups('tool', before.tools, after.tools),
    ...(before.prompts && after.prompts ? listedGroups('prompt', before.prompts, after.prompts) : []),
  ];
  const instructions: Pair = [textOf(before.instructions), textOf(after.instructions)];
  const compare = comparerFor([...groups.flatMap(({ pairs }) => pairs), instructions], baseline);
  const changes = [
    ...groups.flatMap(({ subject, group, pairs }) =>
      toChanges(subject, group.name, [
        ...countEdits(subject, group),
        ...pairs.flatMap((pair) => compare(subject, pair)),
      ]),
    ),
    ...toChanges(
      'instructions',
      '',
      instructions[0] === instructions[1] ? [] : compare('instructions', instructions),
    ),
  ].sort(byLevel);
  return { level: worstLevel(changes), changes };
}

function listedGroups(subject: Listed, before: readonly unknown[], after: readonly unknown[]) {
  return changedGroups(before, after).map((group) => ({
    subject,
    group,
    pairs: group.after.length > 0 ? pairsOf(group) : [],
  }));
}

/** Compares one pair, reading no more of each side than its share of the size limit. */
function comparerFor(pairs: readonly Pair[], baseline: Baseline) {
  const beforeLimit = sharedSizeLimit(pairs.map(([before]) => before));
  const afterLimit = sharedSizeLimit(pairs.map(([, after]) => after));
  return (subject: Change['subject'], [before, after]: Pair): Edit[] => {
    const [was, is] = [readablePart(before, beforeLimit), readablePart(after, afterLimit)];
    const edits = pairEdits(subject, was.value, is.value, baseline);
    const [unread] = [...is.unread, ...was.unread];
    if (!unread) return edits;
    // Unread new text may hold any escalation. What seems lost or reworded may only have been cut off.
    const isNew = is.unread.length > 0;
    return [
      {
        kind: TEXT_UNREAD,
        level: isNew ? 'escalation' : 'breaking',
        pointer: unread.pointer,
        message: `The ${isNew ? 'new' : 'earlier'} text is too large to read whole, so the change is not fully known.`,
      },
      ...edits.filter(({ level, kind }) => level === 'escalation' || kind === `${subject}_added`),
    ];
  };
}

function pairEdits(subject: Change['subject'], before: unknown, after: unknown, baseline: Baseline): Edit[] {
  if (subject === 'instructions') return instructionEdits(before, after, baseline);
  if (before === undefined) return additionEdits(subject, after, baseline);
  if (subject === 'tool') return changedToolEdits(before, after, baseline);
  return [...fieldEdits(before, after, promptEdits), ...contentEdits(before, after, baseline)];
}

/** That a name went, or that another number of definitions carry it. */
function countEdits(subject: Listed, group: NameGroup): Edit[] {
  if (group.after.length === 0) {
    const [before] = byDigest(group.before).values();
    return [
      {
        kind: `${subject}_removed`,
        level: 'breaking',
        pointer: '',
        message: `Removed the ${subject}.`,
        before,
      },
    ];
  }
  const [before, after] = [group.before.length, group.after.length];
  if (before === after || before === 0) return [];
  const message = `The number of ${subject}s with this name went from ${before} to ${after}.`;
  return [{ kind: 'duplicates_changed', level: 'notable', pointer: '', message, before, after }];
}

function additionEdits(subject: Listed, after: unknown, baseline: Baseline): Edit[] {
  const edits: Edit[] = [
    { kind: `${subject}_added`, level: 'notable', pointer: '', message: `Added the ${subject}.`, after },
    ...contentEdits(undefined, after, baseline),
  ];
  if (subject === 'prompt') return edits;
  const classification = classifyTool(withProtocolSpelling(after));
  const gained = powersOf(classification).filter((power) => !baseline.had(power));
  return [...gained.map((power) => powerGained(classification, power)), ...edits];
}

function changedToolEdits(earlier: unknown, later: unknown, baseline: Baseline): Edit[] {
  const [before, after] = [withProtocolSpelling(earlier), withProtocolSpelling(later)];
  const edits = [...fieldEdits(before, after, toolEdits), ...contentEdits(before, after, baseline)];
  // Equivalent definitions have the same capabilities, even if the classifier labels them differently.
  if (edits.length === 0) return edits;
  const [was, is] = [classifyTool(before), classifyTool(after)];
  const prices = is.capabilities.includes('metered') ? priceEdits(before, after) : [];
  return [...labelEdits(was, is), ...prices, ...edits];
}

function instructionEdits(before: unknown, after: unknown, baseline: Baseline): Edit[] {
  const content = contentEdits(before, after, baseline);
  const verb = verbFor(before, after);
  if (verb === 'changed') return [...wordingEdits(before, after, '', 'the instructions'), ...content];
  const message = `${capitalised(verb)} the instructions.`;
  return [
    { kind: `instructions_${verb}`, level: 'notable', pointer: '', message, before, after },
    ...content,
  ];
}

function fieldEdits(
  before: unknown,
  after: unknown,
  compare: (before: JsonObject, after: JsonObject) => Edit[],
): Edit[] {
  return isObject(before) && isObject(after) ? compare(before, after) : valueEdits(before, after, '', []);
}

/** What the new text says, wherever in the definition it stands. */
function contentEdits(before: unknown, after: unknown, baseline: Baseline): Edit[] {
  return [
    ...poisoningEdits(poisoningIn(before), poisoningIn(after)),
    ...baseline.destinationEdits(before, after),
  ];
}
