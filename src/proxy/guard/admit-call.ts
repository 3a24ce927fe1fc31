import type { JsonObject } from '../../../json/values.js';
import {
  type Breach,
  callBreaches,
  hasToolRules,
  refusedByProxy,
  type ToolMismatch,
} from '../../gate/index.js';
import { describeProblems, validateValue } from '../../mcp/tool-call/index.js';
import { explicitError } from '../messages/answer.js';
import { paramsOf } from '../messages/fields.js';
import type { ProxyRules } from '../settings.js';
import { ToolProfile } from './tool-profile.js';
import type { Ruling } from './verdict.js';

/** What is known of one tool at the time of a call. */
export interface ToolStatus {
  readonly name: string;
  readonly locked: ToolProfile | undefined;
  /** Its live definition, where that is not the locked one. */
  readonly live: ToolProfile | undefined;
  readonly mismatch: ToolMismatch | undefined;
  /** The latest attempt to list the server's tools succeeded. */
  readonly checked: boolean;
}

interface Refusal {
  readonly reason: string;
  /** For the agent. */
  readonly words: string;
  /** For the log. */
  readonly detail?: string;
}

export type Admission = { readonly refused: Ruling } | { readonly warnings: string[] };

const DRIFT_WORDS: Readonly<Record<ToolMismatch['kind'], string>> = {
  definition_changed: 'its definition has changed since it was locked',
  withdrawn: 'the server no longer lists it',
  added: 'it is not in the lock file',
};

/** Decides whether a well-formed `tools/call` is forwarded. */
export function admitCall(request: JsonObject, toolStatus: ToolStatus, rules: ProxyRules): Admission {
  const warnings: string[] = [];
  const refusal =
    driftRefusal(toolStatus, rules, warnings) ??
    policyRefusal(toolStatus, rules) ??
    limitRefusal(toolStatus.name, paramsOf(request).arguments ?? {}, rules) ??
    argumentRefusal(paramsOf(request).arguments ?? {}, toolStatus.locked ?? toolStatus.live, warnings);
  if (!refusal) return { warnings };
  const { reason, words, detail } = refusal;
  const answer = explicitError(request, `the call to "${toolStatus.name}" was not sent: ${words}.`);
  return { refused: { decision: 'block', reason, detail, answer } };
}

/** Whether a mismatch fails its tool's calls. */
export function refuses(rules: ProxyRules, mismatch: ToolMismatch): boolean {
  return rules.driftPolicy === 'fail_closed' && refusedByProxy(mismatch, rules.failOn);
}

function driftRefusal(
  { locked, mismatch, checked }: ToolStatus,
  rules: ProxyRules,
  warnings: string[],
): Refusal | undefined {
  if (!rules.locked) return undefined;
  if (mismatch && refuses(rules, mismatch)) {
    const { kind, level } = mismatch;
    const words = `${DRIFT_WORDS[kind]} (${kind}, ${level}). Someone must review that with \`assay verify\``;
    return { reason: 'catalog_drift', words, detail: `${kind}, ${level}` };
  }
  if (!checked && rules.requireCheck) {
    return {
      reason: 'unchecked',
      words: 'the server’s tools could not be listed and compared with the lock file',
    };
  }
  if (!locked && !mismatch) {
    if (rules.driftPolicy === 'fail_closed') return { reason: 'not_in_lock', words: DRIFT_WORDS.added };
    warnings.push('not_in_lock');
  }
  if (mismatch) warnings.push('catalog_drift');
  if (!checked) warnings.push('unchecked');
  return undefined;
}

function policyRefusal({ name, locked, live, checked }: ToolStatus, rules: ProxyRules): Refusal | undefined {
  if (!hasToolRules(rules.policy)) return undefined;
  const known = [locked, live].filter((profile) => profile !== undefined);
  if (known.length === 0 && checked) {
    return {
      reason: 'unlisted_tool',
      words: 'the server does not list it, so it cannot be held to the policy',
    };
  }
  // When the server's tools cannot be listed, only the tool's name can be checked.
  const profiles = known.length > 0 ? known : [new ToolProfile([{ name }])];
  const detail = [...new Set(profiles.flatMap((profile) => profile.forbiddenUnder(rules)))].join(', ');
  if (detail !== '') return { reason: 'forbidden_capability', words: `the policy forbids ${detail}`, detail };
  const breaches = profiles.flatMap((profile) => profile.breachesUnder(rules));
  return breachRefusal('forbidden_tool', 'the policy forbids this tool', breaches);
}

function limitRefusal(tool: string, args: unknown, { policy, serverName }: ProxyRules): Refusal | undefined {
  const breaches = callBreaches(policy, serverName, tool, args, Date.now());
  return breachRefusal('forbidden_arguments', 'the policy limits its arguments', breaches);
}

/** The log gets the keys alone, since the words may quote an argument. */
function breachRefusal(reason: string, opening: string, breaches: readonly Breach[]): Refusal | undefined {
  if (breaches.length === 0) return undefined;
  const distinct = (part: keyof Breach) => [...new Set(breaches.map((breach) => breach[part]))];
  return { reason, words: `${opening}: ${distinct('words').join('; ')}`, detail: distinct('key').join(', ') };
}

function argumentRefusal(
  args: unknown,
  profile: ToolProfile | undefined,
  warnings: string[],
): Refusal | undefined {
  const validations = profile?.definitions.map(({ inputSchema }) => validateValue(inputSchema, args)) ?? [];
  const problems = validations.flatMap((each) => (each.status === 'invalid' ? each.problems : []));
  if (problems.length > 0) {
    return {
      reason: 'invalid_arguments',
      words: `its arguments break the tool’s input schema: ${describeProblems(problems, 'the arguments')}`,
      // A pointer is made of the caller's own keys, which are arguments too.
      detail: `breaks ${[...new Set(problems.map(({ keyword }) => keyword))].join(', ')}`,
    };
  }
  if (!profile || validations.some(({ status }) => status === 'unchecked'))
    warnings.push('arguments_unchecked');
  return undefined;
}
