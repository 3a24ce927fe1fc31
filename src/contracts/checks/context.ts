import { randomBytes } from 'node:crypto';
import type { JsonObject } from '../../../json/values.js';
import type { Deployment, TierName } from '../deployment/deployment.js';
import type { CallReply } from '../deployment/reply.js';
import type { Call, ContractsFile } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import { shown } from '../values/matching.js';
import { MissingValueError } from '../values/placeholders.js';

/** What the checks of one contract share while it runs. */
export interface ContractContext {
  readonly deployment: Deployment;
  readonly file: ContractsFile;
  /** What steps have saved, and `unique`. */
  readonly saved: Record<string, unknown>;
  readonly notes: string[];
  /** Stops waiting. A call that is under way is left to finish, so that what it made can be cleaned up. */
  readonly signal?: AbortSignal;
}

/** What a call inherits from the step or contract that holds it. */
export interface Frame {
  readonly tier: TierName;
  readonly timeout: number | undefined;
  /** `arguments` and `result`, after a call. */
  readonly values: JsonObject;
}

export function newContext(
  deployment: Deployment,
  file: ContractsFile,
  signal?: AbortSignal,
): ContractContext {
  // It begins with a letter, so that it stays text wherever it is put.
  return { deployment, file, saved: { unique: `u${randomBytes(6).toString('hex')}` }, notes: [], signal };
}

export function within(frame: Frame, { tier, timeout }: Pick<Call, 'tier' | 'timeout'>): Frame {
  return { ...frame, tier: tier ?? frame.tier, timeout: timeout ?? frame.timeout };
}

export function scopeOf({ saved }: ContractContext, { values }: Frame): JsonObject {
  return { ...saved, ...values };
}

/** For a `catch`: a placeholder with no value means a key that the server did not send. */
export function missingValue(error: unknown): Problem[] {
  if (error instanceof MissingValueError) return [{ outcome: 'missing_keys', message: error.message }];
  throw error;
}

export function callerOf(tier: TierName): string {
  return tier === undefined ? 'a call with no tier' : `tier ${tier}`;
}

/** The problem with a reply that should have been a success. */
export function replyProblem(reply: CallReply, tier: TierName): Problem {
  const words = reply.kind === 'none' ? reply.problem.message : shown(reply.error?.message ?? reply.value);
  if (reply.refusedBy)
    return { outcome: 'tier_drift', message: `the server refused ${callerOf(tier)}: ${words}` };
  if (reply.kind === 'none') return reply.problem;
  const lead = reply.kind === 'error' ? 'it failed' : 'it answered success, with an error inside';
  return { outcome: 'unexpected_error', message: `${lead}: ${words}` };
}
