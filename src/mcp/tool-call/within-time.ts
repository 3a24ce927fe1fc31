import { type Context, createContext, Script } from 'node:vm';
import { codeOf } from '../../common/errors.js';

class TimeLimitError extends Error {
  constructor(readonly limitMs: number) {
    super(`it took longer than ${limitMs} ms`);
  }
}

const CALL_TASK = new Script('task()');
let context: Context | undefined;

/**
 * Runs our own synchronous function and stops it at the limit. A script's time-out is the one thing that
 * interrupts a regular expression in mid-match; the script is fixed, and no stranger's text becomes code.
 */
export function withinTime<Result>(limitMs: number, task: () => Result): Result {
  context ??= createContext({ task: undefined });
  context.task = task;
  try {
    return CALL_TASK.runInContext(context, { timeout: limitMs });
  } catch (error) {
    const timedOut = codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw timedOut ? new TimeLimitError(limitMs) : error;
  } finally {
    context.task = undefined;
  }
}
