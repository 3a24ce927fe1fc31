import { type ContractOutcome, OUTCOMES, type OutcomeGroup, type Problem } from './outcomes.js';

/** What a guarded tool did with the credentials of a tier that is not its own. */
export interface TierCheck {
  readonly tool: string;
  readonly tier: string;
  readonly verdict: 'refused' | 'accepted' | 'inconclusive';
  /** How a refusal was known. */
  readonly by?: 'http_status' | 'rpc_error' | 'error_text' | 'tls' | 'not_offered';
  readonly detail: string;
}

export interface ParityCheck {
  readonly state: 'same' | 'different' | 'unavailable' | 'not_compared';
  readonly detail?: string;
}

/** Parameters are dotted paths. Those of the output begin with `output.`. */
export interface RouteComparison {
  readonly operation: string;
  readonly onlyInTool: readonly string[];
  readonly onlyInRoute: readonly string[];
  readonly different: readonly string[];
}

export interface ContractResult {
  readonly name: string;
  readonly kind: 'call' | 'lifecycle' | 'openapi' | 'coverage';
  /** `null` for a lifecycle. */
  readonly tool: string | null;
  /** The tools under test; not those that only check or clean up. */
  readonly tools: readonly string[];
  /** That of the first problem, if there is one. */
  readonly outcome: ContractOutcome;
  /** The first problem's message, or the reason for a skip. */
  readonly message: string | null;
  readonly problems: readonly Problem[];
  /** Worth knowing, and no failure. */
  readonly notes: readonly string[];
  readonly line: number | null;
  readonly durationMs: number;
  readonly wrongTiers?: readonly TierCheck[];
  readonly parity?: ParityCheck;
  readonly route?: RouteComparison;
}

export interface Latency {
  readonly tool: string;
  readonly ms: number;
  /** The median of the prior three healthy times; `null` until there are three. */
  readonly baselineMs: number | null;
  readonly slow: boolean;
}

export interface Trend {
  /** The pass rates of earlier runs, oldest first. */
  readonly earlier: readonly number[];
  /** Since the last run; `null` on the first. */
  readonly change: number | null;
}

export interface TestReport {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
  /** From 0 to 1. Skips stay in the denominator, so skipping a failure raises nothing. */
  readonly passRate: number;
  /** `null` when the run is not kept in the history. */
  readonly trend: Trend | null;
  readonly file: string;
  /** Without its secrets. */
  readonly target: string;
  readonly reachable: boolean;
  readonly interrupted: boolean;
  readonly startedAt: string;
  readonly durationMs: number;
  /** Listed tools with no contract; `null` when no tool list could be read. */
  readonly uncovered: readonly string[] | null;
  readonly latency: readonly Latency[];
  /** `null` without a second deployment. */
  readonly parity: Readonly<Record<ParityCheck['state'], number>> | null;
  readonly warnings: readonly string[];
  readonly results: readonly ContractResult[];
}

export type ContractSubject = Pick<ContractResult, 'name' | 'kind' | 'tool' | 'tools' | 'line'>;
type Details = Partial<Pick<ContractResult, 'notes' | 'durationMs' | 'wrongTiers' | 'parity' | 'route'>>;

/** The result of a subject of which something was asserted. */
export function judged(
  subject: ContractSubject,
  problems: readonly Problem[],
  details: Details = {},
): ContractResult {
  const { outcome, message } = problems[0] ?? { outcome: 'healthy', message: null };
  return { ...subject, outcome, message, problems, notes: [], durationMs: 0, ...details };
}

export function skipped(subject: ContractSubject, reason: string): ContractResult {
  return { ...judged(subject, []), outcome: 'skipped', message: reason };
}

export function tally(
  results: readonly ContractResult[],
): Record<OutcomeGroup, number> & { passRate: number } {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome } of results) counts[OUTCOMES[outcome]]++;
  return { ...counts, passRate: results.length === 0 ? 0 : counts.passed / results.length };
}
