import type { JsonObject } from '../../../json/values.js';
import { counted } from '../../common/text/wording.js';
import type { CallReply } from '../deployment/reply.js';
import type { Call } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import { fill } from '../values/placeholders.js';
import { type ContractContext, type Frame, missingValue, scopeOf } from './context.js';
import { expectationProblems } from './expectation.js';
import { functionProblems } from './function-check.js';
import { mayResolveLater, poll } from './poll.js';

export interface Checked {
  readonly reply: CallReply;
  readonly problems: readonly Problem[];
}

/** Throws a `MissingValueError`. */
export function argumentsOf(
  call: Pick<Call, 'arguments'>,
  context: ContractContext,
  frame: Frame,
): JsonObject {
  return fill(call.arguments ?? {}, scopeOf(context, frame));
}

/** Makes a call and holds the reply to its expectation: once, or until its `eventually` is over. */
export function checkCall(
  call: Call,
  args: JsonObject,
  context: ContractContext,
  frame: Frame,
): Promise<Checked> {
  return eventually(call, context, frame, async (timeoutMs) => {
    const reply = await context.deployment.call(call.tool, args, frame.tier, timeoutMs);
    return { reply, problems: await judge(call, args, reply, context, frame).catch(missingValue) };
  });
}

export async function eventually<Try extends { readonly problems: readonly Problem[] }>(
  { eventually: budgetMs, every }: Pick<Call, 'eventually' | 'every'>,
  { signal }: ContractContext,
  { timeout }: Frame,
  attempt: (timeoutMs: number | undefined) => Promise<Try>,
): Promise<Try> {
  if (budgetMs === undefined) return attempt(timeout);
  const last = await poll(attempt, { budgetMs, everyMs: every, timeoutMs: timeout, signal });
  const lead = `after ${counted(last.tries, 'try', 'tries')} in ${budgetMs} ms`;
  const problems = last.problems.map(
    (problem): Problem =>
      mayResolveLater(problem)
        ? { outcome: 'never_consistent', message: `${lead}, ${problem.message}` }
        : problem,
  );
  return { ...last, problems };
}

async function judge(
  call: Call,
  args: JsonObject,
  reply: CallReply,
  context: ContractContext,
  frame: Frame,
): Promise<Problem[]> {
  // In a follow-up, `arguments` stays those of the call that it follows.
  const expect = fill(call.expect ?? {}, { arguments: args, ...scopeOf(context, frame) });
  const problems = expectationProblems(call.tool, expect, reply, context, frame);
  if (problems.length > 0 || !expect.check || reply.kind === 'none') return problems;
  return functionProblems(expect.check, { value: reply.value, arguments: args }, context, frame);
}
