import type { FailureCause } from '../../scoring/observation/probe-result.js';
import type { RequestRecord } from './gather.js';
import type { AuditFailure } from './types.js';

const OURS: ReadonlySet<FailureCause> = new Set(['local_network', 'internal']);
const NEEDS_CREDENTIALS: ReadonlySet<FailureCause> = new Set(['auth_required', 'payment_required']);
const NO_ACCESS: ReadonlySet<FailureCause> = new Set([
  ...NEEDS_CREDENTIALS,
  'throttled',
  'refused',
  'dns',
  'tls',
]);

/** Whether a failure kept us from seeing the server, and so is not its behaviour. */
export function preventsObserving(cause: FailureCause): boolean {
  return OURS.has(cause) || NO_ACCESS.has(cause);
}

/** Why no score can be given: a fault of ours, or no valid call reached the server. */
export function unobservableReason(records: readonly RequestRecord[]): AuditFailure | undefined {
  const failureOf = ({ reply }: RequestRecord) =>
    reply.kind === 'unseen' && reply.cause && preventsObserving(reply.cause)
      ? { cause: reply.cause, detail: reply.detail }
      : undefined;
  const ours = records.map(failureOf).find((obstacle) => obstacle && OURS.has(obstacle.cause));
  const ofCalls = records.filter(({ kind }) => kind === 'valid').map(failureOf);
  return ours ?? (ofCalls.every(Boolean) ? ofCalls[0] : undefined);
}

export function adviceOn(cause: FailureCause): string {
  if (NEEDS_CREDENTIALS.has(cause)) return 'Sign in with assay login, or give --header or --client-id.';
  if (cause === 'throttled') return 'Run it again when the server’s rate limit allows.';
  return 'Run it again once assay check finds the server live.';
}
