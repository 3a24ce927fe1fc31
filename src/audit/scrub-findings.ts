import { redactSecrets } from '../common/secrets/index.js';
import type { AuditPlan, Findings } from './types.js';

type Secrets = readonly string[];

/** Scrubs what a server may have echoed. Our own tags are spared: a key such as `timeout` must not undo them. */
export function scrubFindings(findings: Findings, secrets: Secrets): Findings {
  const probes = findings.probes.map((probe) => ({
    ...probe,
    detail: redactSecrets(probe.detail, secrets),
    evidence: probe.evidence.map(({ status, ...said }) => ({ status, ...redactSecrets(said, secrets) })),
  }));
  return {
    ...findings,
    ...(findings.status === 'unobserved' && { obstacle: redactSecrets(findings.obstacle, secrets) }),
    probes,
    plan: findings.plan && scrubPlan(findings.plan, secrets),
  };
}

export function scrubPlan({ calls, leftOut }: AuditPlan, secrets: Secrets): AuditPlan {
  return {
    calls: calls.map(({ kind, ...call }) => ({ kind, ...redactSecrets(call, secrets) })),
    leftOut: redactSecrets(leftOut, secrets),
  };
}
