import type { FailureCause } from '../../scoring/observation/probe-result.js';
import type { Band } from '../../scoring/report.js';

export const FAILURE_MODES = [
  'malformed_request',
  'invalid_parameters',
  'timeout',
  'schema_violation',
  'empty_success',
] as const;
export type FailureMode = (typeof FAILURE_MODES)[number];

export interface PlannedCall {
  readonly kind: 'valid' | 'missing_parameter' | 'wrong_type';
  readonly tool: string;
  readonly arguments: unknown;
}

export interface LeftOut {
  readonly tool: string;
  readonly reason: string;
}

/** Every call that an audit makes, in order. It is settled before the first. */
export interface AuditPlan {
  readonly calls: readonly PlannedCall[];
  readonly leftOut: readonly LeftOut[];
}

/** What one request showed. `inconclusive` is neither a pass nor an accusation. */
export interface AuditEvidence {
  readonly status: 'passed' | 'failed' | 'inconclusive';
  readonly detail: string;
  /** Absent for a request that calls no tool. */
  readonly tool?: string;
  readonly arguments?: unknown;
}

export interface AuditProbe {
  readonly id: string;
  readonly mode: FailureMode;
  readonly checks: string;
  readonly status: AuditEvidence['status'] | 'skipped';
  /** The evidence that decided it, or why there is none. */
  readonly detail: string;
  /** For a probe that was skipped or inconclusive. */
  readonly howToRun?: string;
  readonly evidence: readonly AuditEvidence[];
}

/** The three parts of the score, each with its `points` from 0 to 100. */
export interface ScoreParts {
  readonly passRate: { readonly passed: number; readonly of: number; readonly points: number };
  readonly latency: { readonly medianMs: number; readonly points: number };
  readonly spread: { readonly failureModes: readonly FailureMode[]; readonly points: number };
}

export interface TrustScore {
  readonly trustScore: number;
  readonly band: Band;
  readonly parts: ScoreParts;
  /** The limit that applies because no valid call gave a result with content. */
  readonly cap: number | null;
  readonly capReason?: 'all_failed' | 'all_empty';
}

interface NoScore {
  readonly trustScore: null;
  readonly band: null;
}

/** Why a server could not be audited. */
export interface AuditFailure {
  readonly cause: FailureCause;
  readonly detail: string;
}

export type AuditOutcome =
  | ({ readonly status: 'audited' } & TrustScore)
  | ({ readonly status: 'dry_run' } & NoScore)
  | ({ readonly status: 'unobserved'; readonly obstacle: AuditFailure } & NoScore);

export type AuditResult = AuditOutcome & {
  readonly probes: readonly AuditProbe[];
  /** `null` when the server was not reached. */
  readonly plan: AuditPlan | null;
};

/** Holds none of the target's secrets. */
export type AuditReport = AuditResult & { readonly target: string; readonly auditedAt: string };
