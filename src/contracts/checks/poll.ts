import { retry } from '../../mcp/index.js';
import { DEFAULT_TIMEOUT_MS } from '../../net/index.js';
import { isMismatch, type Problem } from '../outcomes.js';

const DEFAULT_PAUSE_MS = 100;
/** The try that starts as the budget ends still gets this long for its answer. */
const LAST_TRY_MS = 1000;
const TEMPORARY_OUTCOMES: ReadonlySet<Problem['outcome']> = new Set([
  'still_present',
  'event_missing',
  'no_answer',
]);

export interface PollOptions {
  readonly budgetMs: number;
  readonly everyMs?: number;
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

/** Whether a later try could succeed. */
export function mayResolveLater(problem: Problem): boolean {
  return isMismatch(problem) || TEMPORARY_OUTCOMES.has(problem.outcome);
}

/** Tries until there is no problem, one that waiting can't fix, or no time. Gives the last try. */
export async function poll<Try extends { readonly problems: readonly Problem[] }>(
  attempt: (timeoutMs: number) => Promise<Try>,
  { budgetMs, everyMs = DEFAULT_PAUSE_MS, timeoutMs = DEFAULT_TIMEOUT_MS, signal }: PollOptions,
): Promise<Try & { readonly tries: number }> {
  const endsAt = performance.now() + budgetMs;
  const left = () => Math.max(0, Math.ceil(endsAt - performance.now()));
  let tries = 0;
  const waitAfter = ({ problems }: Try) => {
    tries++;
    const isOver =
      problems.length === 0 || !problems.every(mayResolveLater) || left() === 0 || signal?.aborted;
    return isOver ? undefined : Math.min(everyMs, left());
  };
  const last = await retry(() => attempt(Math.min(timeoutMs, left() + LAST_TRY_MS)), waitAfter, signal);
  return { ...last, tries };
}
