import type { FailureCause } from '../../scoring/observation/probe-result.js';
import type { Trial } from './gather.js';
import type { Obstacle } from './types.js';

const OURS: ReadonlySet<FailureCause> = new Set(['local_network', 'internal']);
const GATES: ReadonlySet<FailureCause> = new Set(['auth_required', 'payment_required']);
const SHUT_OUT: ReadonlySet<FailureCause> = new Set([...GATES, 'throttled', 'refused', 'dns', 'tls']);

/** Whether a failure kept us from seeing the server, as against being its behaviour. */
export function isObstacle(cause: FailureCause): boolean {
  return OURS.has(cause) || SHUT_OUT.has(cause);
}

/** Why the trials are no ground for a score: a fault of ours, or not one valid call was let in. */
export function obstacleIn(trials: readonly Trial[]): Obstacle | undefined {
  const obstacleOf = ({ reply }: Trial) =>
    reply.kind === 'unseen' && reply.cause && isObstacle(reply.cause)
      ? { cause: reply.cause, detail: reply.detail }
      : undefined;
  const ours = trials.map(obstacleOf).find((obstacle) => obstacle && OURS.has(obstacle.cause));
  const ofCalls = trials.filter(({ kind }) => kind === 'valid').map(obstacleOf);
  return ours ?? (ofCalls.every(Boolean) ? ofCalls[0] : undefined);
}

export function adviceOn(cause: FailureCause): string {
  if (GATES.has(cause)) return 'Sign in with assay login, or give --header or --client-id.';
  if (cause === 'throttled') return 'Run it again when the server’s rate limit allows.';
  return 'Run it again once assay check finds the server live.';
}
