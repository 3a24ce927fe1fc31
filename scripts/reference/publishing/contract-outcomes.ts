import { type ContractOutcome, OUTCOMES } from '../../../src/contracts/outcomes.js';
import { page, table } from '../markdown.js';

const MEANINGS: Readonly<Record<ContractOutcome, string>> = {
  healthy: 'Something was asserted, and all of it held.',
  skipped: 'The contract has `skip: REASON`, or the run was interrupted.',
  contract_gap: 'Nothing is asserted, and the output schema requires no key. The tool is not called.',
  uncovered:
    'With `--require-all`, no contract tests this tool. A call in a check or clean-up does not count.',
  tool_missing: 'The server does not list the tool.',
  write_blocked: 'The tool needs `--allow-writes`.',
  unreachable: 'The server could not be reached.',
  no_answer: 'The call timed out or broke off.',
  invalid_result: 'The result is null or malformed, or a read returned no content.',
  unexpected_error: 'The call failed, or its success holds an error such as `{"error": "…"}`.',
  unexpected_success: 'An error was expected, and none came.',
  wrong_error: 'Another error came than the one expected.',
  missing_keys: 'An expected key is absent.',
  wrong_type: 'A value has another type.',
  wrong_value: 'A value, text or item is not as expected.',
  check_failed: 'A `check` function returned `false` or threw.',
  side_effect_missing: 'A call under `sideEffects` did not show the effect.',
  event_missing: 'No matching event came in time.',
  lifecycle_broken: 'One of the `steps` failed.',
  still_present: 'An item that should be gone is there.',
  cleanup_failed: 'A call under `cleanup` failed.',
  tier_drift: 'The right credentials were refused.',
  wrong_tier_accepted: 'The wrong credentials were served.',
  inconclusive:
    'Wrong credentials were neither served nor refused, or a schema or the earlier events could not be read.',
  schema_drift: 'The tool differs from its OpenAPI route.',
  parity_mismatch: 'The second deployment gave other keys or types.',
  never_consistent: 'The expectation did not hold within the time of `eventually`.',
};

export const CONTRACT_OUTCOMES_PAGE = page(
  'Outcomes of a contract',
  'A result of `assay test` lists all its `problems`, and takes its outcome from the first.',
  table(
    ['Outcome', 'Counts as', 'Meaning'],
    (Object.keys(OUTCOMES) as ContractOutcome[]).map((id) => [`\`${id}\``, OUTCOMES[id], MEANINGS[id]]),
  ),
);
