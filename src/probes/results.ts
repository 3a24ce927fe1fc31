import type { ProbeFailure, ProbeMissing, ProbeResult } from '../../scoring/observation/probe-result.js';
import type { Probes } from '../../scoring/observation/probes.js';

export const NOT_APPLICABLE: ProbeMissing = { state: 'missing', reason: 'not_applicable' };
export const NOT_ATTEMPTED: ProbeMissing = { state: 'missing', reason: 'not_attempted' };
export const NOT_CLAIMED: ProbeMissing = { state: 'missing', reason: 'not_claimed' };

export function ok<Value>(value: Value): ProbeResult<Value> {
  return { state: 'ok', value };
}

/** The failure says nothing of the server, so the whole observation is void. */
export function voidsObservation(failure: ProbeFailure): boolean {
  return failure.fault === 'ours' || failure.cause === 'throttled';
}

/** Every probe before any is run. */
export function unattemptedProbes(overHttp: boolean): Probes {
  const httpOnly = overHttp ? NOT_ATTEMPTED : NOT_APPLICABLE;
  return {
    handshake: NOT_ATTEMPTED,
    timing: NOT_ATTEMPTED,
    tls: httpOnly,
    tools: NOT_ATTEMPTED,
    prompts: NOT_ATTEMPTED,
    resources: NOT_ATTEMPTED,
    resourceTemplates: NOT_ATTEMPTED,
    unknownTool: NOT_ATTEMPTED,
    unknownMethod: NOT_ATTEMPTED,
    malformedRequest: NOT_ATTEMPTED,
    foreignOrigin: httpOnly,
    unknownSession: httpOnly,
    traffic: NOT_ATTEMPTED,
    challenge: httpOnly,
    resourceMetadata: httpOnly,
    issuerMetadata: httpOnly,
    cards: httpOnly,
  };
}
