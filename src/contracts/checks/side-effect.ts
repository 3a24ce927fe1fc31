import { isObject } from '../../../json/values.js';
import type { SideEffect } from '../file/schema.js';
import { type Problem, seenFrom } from '../outcomes.js';
import { argumentsOf, checkCall, eventually } from './call.js';
import { functionProblems } from './function-check.js';
import { type Frame, missingValue, type Trial, within } from './trial.js';

/** Looks, by a follow-up call or a function, for what a call should have left behind. */
export async function sideEffectProblems(effect: SideEffect, trial: Trial, after: Frame): Promise<Problem[]> {
  const problems = await look(effect, trial, within(after, effect)).catch(missingValue);
  return seenFrom('side_effect_missing', `side effect${effect.tool ? ` in ${effect.tool}` : ''}`, problems);
}

async function look(effect: SideEffect, trial: Trial, frame: Frame): Promise<readonly Problem[]> {
  const { tool = '', check } = effect;
  if (!check) {
    return (await checkCall({ ...effect, tool }, argumentsOf(effect, trial, frame), trial, frame)).problems;
  }
  const { result: value, arguments: args } = frame.values;
  const seen = { value, arguments: isObject(args) ? args : {} };
  const attempt = async () => ({ problems: await functionProblems(check, seen, trial, frame) });
  return (await eventually(effect, trial, frame, attempt)).problems;
}
