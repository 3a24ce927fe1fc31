import { saysNotFound } from '../deployment/refusal.js';
import type { Call } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import { MissingValueError } from '../values/placeholders.js';
import { argumentsOf, checkCall } from './call.js';
import { type ContractContext, type Frame, within } from './context.js';

/** Makes every clean-up call that can be made, whatever became of the steps or of the other calls. */
export async function cleanUp(
  calls: readonly Call[],
  context: ContractContext,
  outer: Frame,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const call of calls) {
    const place = `clean-up with ${call.tool}`;
    try {
      const found = await runCleanupCall(call, { ...context, signal: undefined }, within(outer, call));
      problems.push(
        ...found.map(
          ({ message }): Problem => ({ outcome: 'cleanup_failed', message: `${place}: ${message}` }),
        ),
      );
    } catch (error) {
      if (!(error instanceof MissingValueError)) throw error;
      context.notes.push(`${place} was not run: ${error.message}`);
    }
  }
  return problems;
}

async function runCleanupCall(
  call: Call,
  context: ContractContext,
  frame: Frame,
): Promise<readonly Problem[]> {
  const expect = call.expect ?? { outputSchema: false };
  const { reply, problems } = await checkCall(
    { ...call, expect },
    argumentsOf(call, context, frame),
    context,
    frame,
  );
  const wasGone = reply.kind !== 'none' && !reply.refusedBy && reply.error && saysNotFound(reply.error);
  return wasGone && !call.expect ? [] : problems;
}
