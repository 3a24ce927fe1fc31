import { isAtLeast, type Level } from '../../../scoring/diff/index.js';
import { type Comparison, compareOffers, SERVER_REMOVED } from '../compare-offers.js';
import { finding, type GateFinding } from '../findings.js';
import { describeLaunch } from '../launch/launch.js';
import { redactLaunch } from '../launch/redact-launch.js';
import { wasRead } from '../lock/lock-file.js';
import type { Sighting } from '../look-at.js';
import type { Pair } from '../pairing.js';
import type { Policy } from '../policy/policy.js';
import { forbiddenFindings, leastScoreOf, scoreFindings } from '../policy/policy-findings.js';
import { type ClassifiedPair, launchFindings, toolFindings } from '../server-findings.js';
import { refusedByProxy } from '../tool-mismatches.js';
import type { Locate } from './lock-locator.js';
import type { Refusal, VerifiedServer } from './verification.js';

export interface SightedPair extends ClassifiedPair {
  /** Absent for a server that its config file no longer has, or switches off. */
  readonly sighting?: Sighting;
}

export interface Rules {
  readonly policy: Policy;
  readonly failOn: Level;
  readonly now: Date;
  readonly locate: Locate;
}

/** What fails from the files alone, before any server is contacted. */
export function declarationFailures(pair: Pair): GateFinding[] {
  const { locked, declared } = pair;
  if (locked || !declared || declared.problem !== undefined) return launchFindings(pair);
  const launch = declared.launch ? `: ${describeLaunch(redactLaunch(declared.launch))}` : '.';
  const where = declared.location ? `It is in ${declared.location.file} and` : 'It is';
  return [finding('not_locked', `${where} not in the lock file${launch}`, { location: declared.location })];
}

export function verifyServer(pair: SightedPair, all: readonly SightedPair[], rules: Rules): VerifiedServer {
  const { name, locked, declared, sighting } = pair;
  const { policy, failOn, now, locate } = rules;
  const offer = wasRead(locked) ? sighting?.offer : undefined;
  const comparison = comparisonOf(pair);

  const findings = [
    ...declarationFailures(pair),
    ...forbiddenFindings(policy, name, pair.tools, now),
    ...sightingFindings(pair, rules),
    ...(declared?.findings ?? []),
    ...toolFindings(pair, all),
  ];
  const reason = whyUnchecked(pair, rules);
  const failed =
    findings.some(({ severity }) => severity === 'error') ||
    (comparison && isAtLeast(comparison.level, failOn));
  return {
    name,
    status: failed ? 'failed' : reason === undefined ? 'passed' : 'unchecked',
    reason,
    location: (!locked && declared?.location) || locate(name),
    compared:
      offer && wasRead(locked)
        ? { tools: offer.tools.length, prompts: (locked.prompts && offer.prompts)?.length ?? null }
        : null,
    score: sighting?.offer ? sighting.score : null,
    level: comparison?.level ?? null,
    gained: comparison?.gained ?? [],
    changes: (comparison?.changes ?? []).map((change) => ({
      ...change,
      location: locate(name, change.subject, change.tool),
    })),
    findings: findings.map((item) => ({
      ...item,
      location: item.location ?? locate(name, 'tool', item.subject),
    })),
    proxyRefuses: refusalsOf(comparison, findings, policy),
  };
}

function comparisonOf({ locked, declared, sighting }: SightedPair): Comparison | undefined {
  if (declared?.disabled && !wasRead(locked)) return undefined;
  if (!sighting)
    return { level: SERVER_REMOVED.level, changes: [SERVER_REMOVED], gained: [], mismatches: [] };
  return sighting.offer && wasRead(locked) ? compareOffers(locked, sighting.offer) : undefined;
}

function sightingFindings(
  { name, locked, declared, sighting }: SightedPair,
  { policy, now }: Rules,
): GateFinding[] {
  if (!sighting?.offer) return sighting?.findings ?? [];
  const findings = [...sighting.findings];
  if (!wasRead(locked))
    findings.push(finding('not_locked', 'The lock file has what starts it, and none of its tools.'));
  else if (locked.prompts === null && sighting.offer.prompts?.length) {
    findings.push(
      finding('not_compared', 'It has prompts, and the lock file has none to compare them with.'),
    );
  }
  if (sighting.score !== null) findings.push(...scoreFindings(policy, name, sighting.score, now));
  else if (declared?.source.kind === 'tool_list' && leastScoreOf(policy, name, now) !== undefined) {
    findings.push(
      finding('not_compared', "A saved tool list has no score, so the policy's minScore does not apply."),
    );
  }
  return findings;
}

function whyUnchecked(
  { name, locked, declared, sighting }: SightedPair,
  { policy, now }: Rules,
): string | undefined {
  if (!sighting?.offer) return sighting?.reason;
  if (wasRead(locked) && locked.prompts !== null && sighting.offer.prompts === null)
    return 'its prompts could not be read';
  const needsScore = declared?.source.kind !== 'tool_list' && leastScoreOf(policy, name, now) !== undefined;
  return needsScore && sighting.score === null
    ? "it got no score to hold to the policy's minScore"
    : undefined;
}

/** The proxy takes its level from the policy, and knows nothing of the `--fail-on` given to `verify`. */
function refusalsOf(
  comparison: Comparison | undefined,
  findings: readonly GateFinding[],
  policy: Policy,
): Refusal[] {
  const reasons = new Map<string, Refusal['reason']>();
  for (const mismatch of comparison?.mismatches ?? []) {
    if (refusedByProxy(mismatch, policy.failOn)) reasons.set(mismatch.tool, mismatch.kind);
  }
  for (const { code, subject = '' } of findings) {
    if (code === 'forbidden_capability') reasons.set(subject, 'forbidden');
    // The proxy compares the definition as it is sent, with the credential that the lock left out.
    const differs = code === 'credential_in_tool' && refusedByProxy({ level: 'cosmetic' }, policy.failOn);
    if (differs && !reasons.has(subject)) reasons.set(subject, 'definition_changed');
  }
  return [...reasons].map(([tool, reason]) => ({ tool, reason }));
}
