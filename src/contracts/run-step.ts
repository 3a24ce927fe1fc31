import type { JsonObject } from '../../json/values.js';
import { argumentsOf, checkCall } from './checks/call.js';
import { watchFor } from './checks/event.js';
import { sideEffectProblems } from './checks/side-effect.js';
import { type Frame, missingValue, type Trial } from './checks/trial.js';
import { judgeIntrusions, tierProblems, tryWrongTiers } from './checks/wrong-tiers.js';
import type { Success } from './deployment/reply.js';
import type { ContractStep } from './file/schema.js';
import type { Problem } from './outcomes.js';
import type { TierCheck } from './report.js';
import { valueAtPath } from './values/paths.js';

export interface StepResult {
  /** What keeps the next step from running. */
  readonly problems: readonly Problem[];
  readonly wrongTiers: readonly TierCheck[];
  /** With `arguments` and `result`, once they are known. */
  readonly after: Frame;
  readonly args?: JsonObject;
  readonly success?: Success;
}

/** One call under test, with all that is checked around it. */
export async function runStep(
  step: ContractStep,
  guarded: boolean,
  trial: Trial,
  frame: Frame,
): Promise<StepResult> {
  let args: JsonObject;
  try {
    args = argumentsOf(step, trial, frame);
  } catch (error) {
    return { problems: missingValue(error), wrongTiers: [], after: frame };
  }
  const before = { ...frame, values: { arguments: args } };
  // First, since after the real call a delete would be turned away for having nothing left to delete.
  const intrusions = guarded ? await tryWrongTiers(step.tool, args, trial, frame) : [];
  const watches = await Promise.all((step.events ?? []).map((event) => watchFor(event, trial, before)));
  const { reply, problems: own } = await checkCall(step, args, trial, frame);
  const wrongTiers = judgeIntrusions(step.tool, intrusions, reply);
  const success = reply.kind === 'success' ? reply : undefined;
  const result = reply.kind === 'none' ? undefined : reply.value;
  const after = { ...frame, values: { arguments: args, result } };
  // Saved even when the reply is wrong, for clean-up needs the id of what was made.
  const unsaved = save(step, result, trial);
  const problems = own.length > 0 ? [...own] : unsaved;
  if (problems.length === 0) {
    const events = Promise.all(watches.map((wait) => wait(after)));
    for (const effect of step.sideEffects ?? [])
      problems.push(...(await sideEffectProblems(effect, trial, after)));
    problems.push(...(await events).flat());
  }
  return { problems, wrongTiers, after, args, success };
}

/** The cause first: credentials that are wrong explain the rest, and so does a caller who got there before. */
export function inOrderOfCause(problems: readonly Problem[], wrongTiers: readonly TierCheck[]): Problem[] {
  const isDrift = ({ outcome }: Problem) => outcome === 'tier_drift';
  return [
    ...problems.filter(isDrift),
    ...tierProblems(wrongTiers, 'accepted'),
    ...problems.filter((problem) => !isDrift(problem)),
    ...tierProblems(wrongTiers, 'inconclusive'),
  ];
}

function save({ save: paths = {} }: ContractStep, result: unknown, { saved }: Trial): Problem[] {
  return Object.entries(paths).flatMap(([name, path]): Problem[] => {
    const value = valueAtPath(result, path);
    if (value === undefined)
      return [{ outcome: 'missing_keys', message: `there is no ${path} to save as ${name}` }];
    saved[name] = value;
    return [];
  });
}
