import { classifyTool, findPoisoning } from '../../classifier/index.js';
import { isObject, type JsonObject, textOf } from '../../json/values.js';
import { withProtocolSpelling } from '../digest.js';
import { Baseline } from './baseline.js';
import { type Change, type Diff, worstLevel } from './change.js';
import { byDigest, changedGroups, type NameGroup, pairsOf } from './changed-groups.js';
import { byLevel, type Edit, toChanges } from './edit.js';
import { labelEdits, poisoningEdits, powerGained, powersOf, priceEdits } from './label-edits.js';
import { promptEdits } from './prompt-edits.js';
import { toolEdits } from './tool-edits.js';
import { capitalised, valueEdits, verbFor, wordingEdits } from './value-edits.js';

export interface DiffSide {
  readonly tools: readonly unknown[];
  /** `null` when they could not be read; prompts are then not compared. */
  readonly prompts: readonly unknown[] | null;
  readonly instructions: string | null;
}

type Listed = 'tool' | 'prompt';

/** Grades the changes between two tool lists. */
export function diffTools(before: readonly unknown[], after: readonly unknown[]): Diff {
  const rest = { prompts: null, instructions: null };
  return diffSurfaces({ tools: before, ...rest }, { tools: after, ...rest });
}

/** Grades the changes to a server's tools, prompts and instructions. The most serious come first. */
export function diffSurfaces(before: DiffSide, after: DiffSide): Diff {
  const baseline = new Baseline(before.tools, [...(before.prompts ?? []), before.instructions]);
  const changes = [
    ...listChanges('tool', before.tools, after.tools, baseline),
    ...(before.prompts && after.prompts
      ? listChanges('prompt', before.prompts, after.prompts, baseline)
      : []),
    ...toChanges('instructions', '', instructionEdits(before.instructions, after.instructions, baseline)),
  ].sort(byLevel);
  return { level: worstLevel(changes), changes };
}

function listChanges(
  subject: Listed,
  before: readonly unknown[],
  after: readonly unknown[],
  baseline: Baseline,
): Change[] {
  return changedGroups(before, after).flatMap((group) =>
    toChanges(subject, group.name, groupEdits(subject, group, baseline)),
  );
}

function groupEdits(subject: Listed, group: NameGroup, baseline: Baseline): Edit[] {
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
  if (group.before.length === 0) {
    return [...byDigest(group.after).values()].flatMap((added) => additionEdits(subject, added, baseline));
  }
  const edits = pairsOf(group).flatMap(([before, after]) =>
    subject === 'tool'
      ? changedToolEdits(before, after, baseline)
      : changedPromptEdits(before, after, baseline),
  );
  const [before, after] = [group.before.length, group.after.length];
  if (before === after) return edits;
  const message = `The number of ${subject}s with this name went from ${before} to ${after}.`;
  return [{ kind: 'duplicates_changed', level: 'notable', pointer: '', message, before, after }, ...edits];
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

function changedPromptEdits(before: unknown, after: unknown, baseline: Baseline): Edit[] {
  return [...fieldEdits(before, after, promptEdits), ...contentEdits(before, after, baseline)];
}

function instructionEdits(earlier: string | null, later: string | null, baseline: Baseline): Edit[] {
  const [before, after] = [textOf(earlier), textOf(later)];
  if (before === after) return [];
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
    ...poisoningEdits(findPoisoning(before), findPoisoning(after)),
    ...baseline.destinationEdits(before, after),
  ];
}
