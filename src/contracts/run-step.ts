import { isObject, type JsonObject } from '../../json/values.js';
import { argumentsOf, checkCall, eventually } from './checks/call.js';
import { type ContractContext, type Frame, missingValue, within } from './checks/context.js';
import { watchFor } from './checks/event.js';
import { functionProblems } from './checks/function-check.js';
import { judgeWrongTiers, tierProblems, tryWrongTiers } from './checks/wrong-tiers.js';
import type { SuccessReply } from './deployment/reply.js';
import type { ContractStep, SideEffect } from './file/schema.js';
import { attributedTo, type Problem } from './outcomes.js';
import type { TierCheck } from './report.js';
import { valueAtPath } from './values/paths.js';

export interface StepResult {
  /** What keeps the next step from running. */
  readonly problems: readonly Problem[];
  readonly wrongTiers: readonly TierCheck[];
  /** With `arguments` and `result`, once they are known. */
  readonly after: Frame;
  readonly args?: JsonObject;
  readonly success?: SuccessReply;
}

/** One call under test, with all that is checked around it. */
export async function runStep(
  step: ContractStep,
  guarded: boolean,
  context: ContractContext,
  frame: Frame,
): Promise<StepResult> {
  let args: JsonObject;
  try {
    args = argumentsOf(step, context, frame);
  } catch (error) {
    return { problems: missingValue(error), wrongTiers: [], after: frame };
  }
  const before = { ...frame, values: { arguments: args } };
  // This comes first: after the real call, a delete would fail just because the item is gone.
  const wrongTierReplies = guarded ? await tryWrongTiers(step.tool, args, context, frame) : [];
  const watches = await Promise.all((step.events ?? []).map((event) => watchFor(event, context, before)));
  const { reply, problems: own } = await checkCall(step, args, context, frame);
  const wrongTiers = judgeWrongTiers(step.tool, wrongTierReplies, reply);
  const success = reply.kind === 'success' ? reply : undefined;
  const result = reply.kind === 'none' ? undefined : reply.value;
  const after = { ...frame, values: { arguments: args, result } };
  // Saved even when the reply is wrong, because clean-up needs the id of what was made.
  const unsaved = save(step, result, context);
  const problems = own.length > 0 ? [...own] : unsaved;
  if (problems.length === 0) {
    const events = Promise.all(watches.map((wait) => wait(after)));
    for (const effect of step.sideEffects ?? [])
      problems.push(...(await sideEffectProblems(effect, context, after)));
    problems.push(...(await events).flat());
  }
  return { problems, wrongTiers, after, args, success };
}

/** Likely causes come first: wrong credentials, then a wrong tier whose call was served before ours. */
export function inOrderOfCause(problems: readonly Problem[], wrongTiers: readonly TierCheck[]): Problem[] {
  const isDrift = ({ outcome }: Problem) => outcome === 'tier_drift';
  return [
    ...problems.filter(isDrift),
    ...tierProblems(wrongTiers, 'accepted'),
    ...problems.filter((problem) => !isDrift(problem)),
    ...tierProblems(wrongTiers, 'inconclusive'),
  ];
}

function save({ save: paths = {} }: ContractStep, result: unknown, { saved }: ContractContext): Problem[] {
  return Object.entries(paths).flatMap(([name, path]): Problem[] => {
    const value = valueAtPath(result, path);
    if (value === undefined)
      return [{ outcome: 'missing_keys', message: `there is no ${path} to save as ${name}` }];
    saved[name] = value;
    return [];
  });
}

/** Looks, by a follow-up call or a function, for what a call should have left behind. */
async function sideEffectProblems(
  effect: SideEffect,
  context: ContractContext,
  after: Frame,
): Promise<Problem[]> {
  const problems = await look(effect, context, within(after, effect)).catch(missingValue);
  return attributedTo(
    'side_effect_missing',
    `side effect${effect.tool ? ` in ${effect.tool}` : ''}`,
    problems,
  );
}

async function look(effect: SideEffect, context: ContractContext, frame: Frame): Promise<readonly Problem[]> {
  const { tool = '', check } = effect;
  if (!check) {
    return (await checkCall({ ...effect, tool }, argumentsOf(effect, context, frame), context, frame))
      .problems;
  }
  const { result: value, arguments: args } = frame.values;
  const seen = { value, arguments: isObject(args) ? args : {} };
  const attempt = async () => ({ problems: await functionProblems(check, seen, context, frame) });
  return (await eventually(effect, context, frame, attempt)).problems;
}
