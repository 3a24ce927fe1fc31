import { nameOf } from '../../../json/values.js';
import { isAtLeast, type Level } from '../../../scoring/diff/index.js';
import { toolDigest } from '../../../scoring/digest.js';
import {
  compareDefinitions,
  comparePackageOnly,
  type LockComparison,
  SERVER_REMOVED,
} from '../compare-definitions.js';
import { finding, type GateFinding } from '../findings.js';
import { describeLaunch } from '../launch/launch.js';
import { redactLaunch } from '../launch/redact-launch.js';
import { wasRead } from '../lock/lock-file.js';
import type { MatchedServer } from '../match-servers.js';
import type { EntryStanding } from '../policy/entry-standing.js';
import type { Policy } from '../policy/policy.js';
import { minScoreOf, policyFindings, scoreFindings } from '../policy/policy-findings.js';
import type { ServerDefinitions } from '../read-servers.js';
import { type ClassifiedServer, launchFindings, toolFindings } from '../server-findings.js';
import { changesMeaning, refusedByProxy } from '../tool-mismatches.js';
import type { Locate } from './lock-locator.js';
import type { Refusal, VerifiedServer } from './verification.js';

const FORBIDDEN_TOOL_CODES = new Set(['forbidden_capability', 'forbidden_tool', 'blocked_by_proxy']);

interface VerifyRules {
  readonly policy: Policy;
  readonly failOn: Level;
  readonly now: Date;
  readonly locate: Locate;
}

/** What fails from the files alone, before any server is contacted. */
export function declarationFailures(match: MatchedServer): GateFinding[] {
  const { locked, declared } = match;
  if (locked || !declared || declared.problem !== undefined) return launchFindings(match);
  const launch = declared.launch ? `: ${describeLaunch(redactLaunch(declared.launch))}` : '.';
  const where = declared.location ? `It is in ${declared.location.file} and` : 'It is';
  return [finding('not_locked', `${where} not in the lock file${launch}`, { location: declared.location })];
}

export function verifyServer(
  match: ClassifiedServer,
  all: readonly ClassifiedServer[],
  rules: VerifyRules,
  standing: EntryStanding,
): VerifiedServer {
  const { name, locked, declared, current } = match;
  const { policy, failOn, now, locate } = rules;
  const definitions = wasRead(locked) ? current?.definitions : undefined;
  const comparison = comparisonOf(match);

  const findings = [
    ...declarationFailures(match),
    ...policyFindings(policy, name, match.tools, standing, now),
    ...currentFindings(match, rules),
    ...(declared?.findings ?? []),
    ...toolFindings(match, all),
  ];
  const reason = whyUnchecked(match, rules);
  const failed =
    findings.some(({ severity }) => severity === 'error') ||
    (comparison && isAtLeast(comparison.level, failOn));
  return {
    name,
    status: failed ? 'failed' : reason === undefined ? 'passed' : 'unchecked',
    reason,
    location: (!locked && declared?.location) || locate(name),
    compared:
      definitions && wasRead(locked)
        ? {
            tools: (definitions.plainTools ?? definitions.tools).length,
            prompts: (locked.prompts && definitions.prompts)?.length ?? null,
          }
        : null,
    installed: current?.definitions ? current.definitions.installed : current?.installed,
    score: current?.definitions ? current.score : null,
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

function comparisonOf({
  locked,
  declared,
  current,
  overrides,
}: ClassifiedServer): LockComparison | undefined {
  if (declared?.disabled && !wasRead(locked)) return undefined;
  if (!current) return { level: SERVER_REMOVED.level, changes: [SERVER_REMOVED], gained: [], mismatches: [] };
  if (!wasRead(locked)) return undefined;
  return current.definitions
    ? compareDefinitions(
        locked,
        {
          ...current.definitions,
          tools: current.definitions.plainTools ?? current.definitions.tools,
        },
        overrides,
      )
    : comparePackageOnly(locked, current.installed);
}

function currentFindings(
  { name, locked, declared, current }: ClassifiedServer,
  { policy, now }: VerifyRules,
): GateFinding[] {
  if (!current?.definitions) return current?.findings ?? [];
  const findings = [...current.findings];
  if (!wasRead(locked))
    findings.push(finding('not_locked', 'The lock file has what starts it, and none of its tools.'));
  else if (locked.prompts === null && current.definitions.prompts?.length) {
    findings.push(
      finding('not_compared', 'It has prompts, and the lock file has none to compare them with.'),
    );
  }
  findings.push(...newlyVisibleFindings(current.definitions));
  if (wasRead(locked) && !locked.installed && current.definitions.installed) {
    findings.push(
      finding(
        'not_compared',
        'It was locked without --sandbox, so the lock file has no hash of its package.',
      ),
    );
  }
  if (current.score !== null) findings.push(...scoreFindings(policy, name, current.score, now));
  else if (declared?.source.kind === 'tool_list' && minScoreOf(policy, name, now) !== undefined) {
    findings.push(
      finding('not_compared', "A saved tool list has no score, so the policy's minScore does not apply."),
    );
  }
  return findings;
}

function newlyVisibleFindings({ tools, plainTools }: ServerDefinitions): GateFinding[] {
  if (!plainTools) return [];
  const compared = new Set(plainTools.map((tool) => toolDigest(tool)));
  const names = tools.filter((tool) => !compared.has(toolDigest(tool))).map(nameOf);
  if (names.length === 0) return [];
  const message = `The lock file was made without sampling, elicitation and roots. A client with them gets tools that were not compared: ${names.join(', ')}. Run \`assay lock\` to add them.`;
  return [finding('not_compared', message)];
}

function whyUnchecked(
  { name, locked, declared, current }: ClassifiedServer,
  { policy, now }: VerifyRules,
): string | undefined {
  if (!current?.definitions) return current?.reason;
  if (wasRead(locked) && locked.prompts !== null && current.definitions.prompts === null)
    return 'its prompts could not be read';
  const needsScore = declared?.source.kind !== 'tool_list' && minScoreOf(policy, name, now) !== undefined;
  return needsScore && current.score === null
    ? "it got no score to hold to the policy's minScore"
    : undefined;
}

/** The proxy takes its level from the policy, and knows nothing of the `--fail-on` given to `verify`. */
function refusalsOf(
  comparison: LockComparison | undefined,
  findings: readonly GateFinding[],
  policy: Policy,
): Refusal[] {
  const reasons = new Map<string, Refusal['reason']>();
  for (const mismatch of comparison?.mismatches.filter(changesMeaning) ?? []) {
    if (refusedByProxy(mismatch, policy.failOn)) reasons.set(mismatch.tool, mismatch.kind);
  }
  for (const { code, subject = '' } of findings) {
    if (FORBIDDEN_TOOL_CODES.has(code)) reasons.set(subject, 'forbidden');
    // The proxy compares the definition as it is sent, with the credential that the lock left out.
    const differs = code === 'credential_in_tool' && refusedByProxy({ level: 'cosmetic' }, policy.failOn);
    if (differs && !reasons.has(subject)) reasons.set(subject, 'definition_changed');
  }
  return [...reasons].map(([tool, reason]) => ({ tool, reason }));
}
