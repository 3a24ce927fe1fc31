/** Every outcome of a result, with what it counts as. Only `healthy` is a pass. */
export const OUTCOMES = {
  healthy: 'passed',
  skipped: 'skipped',
  contract_gap: 'failed',
  uncovered: 'failed',
  tool_missing: 'failed',
  write_blocked: 'failed',
  unreachable: 'failed',
  no_answer: 'failed',
  invalid_result: 'failed',
  unexpected_error: 'failed',
  unexpected_success: 'failed',
  wrong_error: 'failed',
  missing_keys: 'failed',
  wrong_type: 'failed',
  wrong_value: 'failed',
  check_failed: 'failed',
  side_effect_missing: 'failed',
  event_missing: 'failed',
  lifecycle_broken: 'failed',
  still_present: 'failed',
  cleanup_failed: 'failed',
  tier_drift: 'failed',
  wrong_tier_accepted: 'failed',
  inconclusive: 'failed',
  schema_drift: 'failed',
  parity_mismatch: 'failed',
  never_consistent: 'failed',
} as const;

export type ContractOutcome = keyof typeof OUTCOMES;
export type OutcomeGroup = (typeof OUTCOMES)[ContractOutcome];

/** One thing that did not hold. The message may quote the server. */
export interface Problem {
  readonly outcome: Exclude<ContractOutcome, 'healthy' | 'skipped'>;
  readonly message: string;
}

/** The outcomes that say only that an answer was not the expected one. */
const MISMATCHES: ReadonlySet<ContractOutcome> = new Set([
  'invalid_result',
  'unexpected_error',
  'unexpected_success',
  'wrong_error',
  'missing_keys',
  'wrong_type',
  'wrong_value',
  'check_failed',
]);

export function isMismatch({ outcome }: Problem): boolean {
  return MISMATCHES.has(outcome);
}

/**
 * Attributes problems to the check that made the call: a mismatch takes that check's outcome, while a cause
 * such as `tier_drift` keeps its own.
 */
export function attributedTo(
  outcome: Problem['outcome'],
  place: string,
  problems: readonly Problem[],
): Problem[] {
  return problems.map((problem) => ({
    outcome: isMismatch(problem) ? outcome : problem.outcome,
    message: `${place}: ${problem.message}`,
  }));
}
