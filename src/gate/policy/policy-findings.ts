import { TEXT_UNREAD } from '../../../classifier/size-limit.js';
import type { Classification } from '../../../classifier/types.js';
import { finding, type GateFinding } from '../findings.js';
import { quoteFor } from '../server-findings.js';
import type { EntryStanding } from './entry-standing.js';
import { exceptionsFor, forbiddenBy, hasExpired } from './forbidden-by.js';
import type { Policy, PolicyException } from './policy.js';
import { toolBreaches } from './tool-rules.js';

const BREACH_CODES = new Set(['forbidden_server', 'forbidden_tool', 'forbidden_capability', 'low_score']);

export function breaksPolicy({ code }: GateFinding): boolean {
  return BREACH_CODES.has(code);
}

/** What the policy forbids in a server and its tools. A tool that the entry's own proxy blocks is only noted. */
export function policyFindings(
  policy: Policy,
  server: string,
  tools: readonly Classification[],
  standing: EntryStanding,
  now: Date,
): GateFinding[] {
  const forbidden = [
    ...capabilityFindings(policy, server, tools, now),
    ...tools.flatMap((tool) =>
      toolBreaches(policy, server, tool, now).map(({ words }) =>
        finding('forbidden_tool', `The policy forbids the tool ${tool.name}: ${words}.`, {
          subject: tool.name,
        }),
      ),
    ),
  ];
  const asBlocked = ({ message, subject }: GateFinding) =>
    finding('blocked_by_proxy', `${message} The entry's proxy blocks it under this policy.`, { subject });
  return [...standing.findings, ...(standing.isGuarded ? forbidden.map(asBlocked) : forbidden)];
}

function capabilityFindings(
  policy: Policy,
  server: string,
  tools: readonly Classification[],
  now: Date,
): GateFinding[] {
  return tools.flatMap((tool) =>
    forbiddenBy(policy, server, tool, now).map(({ capability, expired }) => {
      const quote = quoteFor(tool, capability);
      const message =
        !quote && tool.flags.includes(TEXT_UNREAD)
          ? `The policy forbids ${capability}, and the tool ${tool.name} is too large to be checked for it.`
          : `The policy forbids ${capability}, which the tool ${tool.name} has${quote}.`;
      return finding('forbidden_capability', message + expiryOf(expired), { subject: tool.name });
    }),
  );
}

/** The least score that this server must have today, if any. */
export function minScoreOf(policy: Policy, server: string, now: Date): number | undefined {
  const isWaived = exceptionsFor(policy, server, 'low_score').some(
    (exception) => !hasExpired(exception, now),
  );
  return isWaived ? undefined : policy.minScore;
}

export function scoreFindings(policy: Policy, server: string, score: number, now: Date): GateFinding[] {
  const least = minScoreOf(policy, server, now);
  if (least === undefined || score >= least) return [];
  const [expired] = exceptionsFor(policy, server, 'low_score');
  return [finding('low_score', `Its score, ${score}, is under the policy's ${least}.${expiryOf(expired)}`)];
}

/** A warning for each exception that has expired or names no locked server. */
export function unusedExceptions(policy: Policy, serverNames: readonly string[], now: Date): string[] {
  return policy.exceptions.flatMap((exception) => {
    const { server, tool, allow, expires } = exception;
    const subject = `The exception for ${allow.join(', ')} on ${tool === undefined ? server : `${server}/${tool}`}`;
    if (hasExpired(exception, now)) return `${subject} expired on ${expires}.`;
    return serverNames.includes(server) ? [] : `${subject} names no server of the lock file.`;
  });
}

function expiryOf(exception: PolicyException | undefined): string {
  return exception ? ` Its exception expired on ${exception.expires}.` : '';
}
