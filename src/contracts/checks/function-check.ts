import type { JsonObject } from '../../../json/values.js';
import { messageOf } from '../../common/errors.js';
import { pause } from '../../common/process/pause.js';
import { DEFAULT_TIMEOUT_MS } from '../../net/index.js';
import type { Check, CheckContext } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import { shown } from '../values/matching.js';
import type { ContractContext, Frame } from './context.js';
import { replyProblem } from './context.js';

class CallFailed extends Error {
  readonly problem: Problem;

  constructor(tool: string, problem: Problem) {
    super(`${tool}: ${problem.message}`);
    this.problem = { ...problem, message: this.message };
  }
}

/** Runs a module's function, for no longer than a call may take. */
export async function functionProblems(
  check: Check,
  seen: { readonly value: unknown; readonly arguments: JsonObject },
  { deployment, saved }: ContractContext,
  { tier, timeout = DEFAULT_TIMEOUT_MS }: Frame,
): Promise<Problem[]> {
  const callNow: CheckContext['call'] = async (tool, args = {}, options = {}) => {
    const caller = options.tier ?? tier;
    const reply = await deployment.call(tool, args, caller, timeout);
    if (reply.kind === 'success' && !reply.error) return reply.value;
    throw new CallFailed(tool, replyProblem(reply, caller));
  };
  const underWay = new Set<Promise<unknown>>();
  const call: CheckContext['call'] = (...given) => {
    const calling = callNow(...given);
    const forget = () => underWay.delete(calling);
    // Handled here too, or a call that the check forgot to await would end the process.
    underWay.add(calling);
    calling.then(forget, forget);
    return calling;
  };
  const ended = new AbortController();
  const tooLong = pause(timeout, ended.signal).then(() => {
    throw new Error(`it did not end within ${timeout} ms`);
  });
  const failed = (message: string): Problem[] => [{ outcome: 'check_failed', message }];
  try {
    const running = Promise.resolve().then((): unknown => check({ ...seen, saved: { ...saved }, call }));
    const verdict = await Promise.race([running, tooLong]);
    if (underWay.size > 0) return failed('the check ended before a call did: is an await missing?');
    if (verdict === true || verdict === undefined) return [];
    return failed(`the check returned ${shown(verdict)}${verdict === false ? '' : ', not true or false'}`);
  } catch (error) {
    return error instanceof CallFailed ? [error.problem] : failed(`the check failed: ${messageOf(error)}`);
  } finally {
    ended.abort();
  }
}
