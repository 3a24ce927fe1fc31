import type { TierName } from '../deployment/deployment.js';
import type { Reply } from '../deployment/reply.js';
import type { Problem } from '../outcomes.js';
import { shown } from '../values/matching.js';
import { callerOf } from './trial.js';

/** The problem with a reply that should have been a success. */
export function replyProblem(reply: Reply, tier: TierName): Problem {
  const words =
    reply.kind === 'none' ? reply.problem.message : shown(reply.complaint?.message ?? reply.value);
  if (reply.refusedBy)
    return { outcome: 'tier_drift', message: `the server refused ${callerOf(tier)}: ${words}` };
  if (reply.kind === 'none') return reply.problem;
  const lead = reply.kind === 'error' ? 'it failed' : 'it answered success, with an error inside';
  return { outcome: 'unexpected_error', message: `${lead}: ${words}` };
}
