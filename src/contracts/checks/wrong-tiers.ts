import type { JsonObject } from '../../../json/values.js';
import type { Reply } from '../deployment/reply.js';
import { type ContractStep, type ContractsFile, NO_TIER } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import type { TierCheck } from '../report.js';
import { shown } from '../values/matching.js';
import type { Frame, Trial } from './trial.js';

/** Whether a step is tried with other credentials. One that is meant to fail would fail for them too. */
export function isGuarded({ wrongTiers, expect }: ContractStep, tier: string | undefined): tier is string {
  if (tier === undefined || tier === NO_TIER) return false;
  return wrongTiers ?? (expect?.status !== 'error' && expect?.gone === undefined);
}

/** What one wrong tier got. */
export interface Intrusion {
  readonly tier: string;
  readonly reply: Reply;
}

/** Makes a guarded call with no credentials, and with those of each tier that does not include its own. */
export async function tryWrongTiers(
  tool: string,
  args: JsonObject,
  { deployment, file }: Trial,
  { tier: own, timeout }: Frame,
): Promise<Intrusion[]> {
  const intrusions: Intrusion[] = [];
  for (const tier of new Set([NO_TIER, ...Object.keys(file.tiers ?? {})])) {
    if (own !== undefined && reachOf(tier, file).has(own)) continue;
    intrusions.push({ tier, reply: await deployment.call(tool, args, tier, timeout) });
  }
  return intrusions;
}

/** `rightful` is what the tool's own tier got. */
export function judgeIntrusions(
  tool: string,
  intrusions: readonly Intrusion[],
  rightful: Reply,
): TierCheck[] {
  // If its true answers have such words too, they show no refusal.
  const wordsTell = !(rightful.kind === 'success' && rightful.soundsRefused);
  return intrusions.map(({ tier, reply }) => {
    const isRefused = wordsTell && reply.kind === 'success' && reply.soundsRefused;
    return { tool, tier, ...verdictOn(isRefused ? { ...reply, refusedBy: 'error_text' } : reply) };
  });
}

export function tierProblems(checks: readonly TierCheck[], verdict: 'accepted' | 'inconclusive'): Problem[] {
  return checks
    .filter((check) => check.verdict === verdict)
    .map(({ tool, tier, detail }) => {
      const caller = tier === NO_TIER ? 'a caller without credentials' : `tier ${tier}`;
      return verdict === 'accepted'
        ? { outcome: 'wrong_tier_accepted', message: `${tool} served ${caller}: ${detail}` }
        : { outcome: 'inconclusive', message: `${tool} neither served nor refused ${caller}: ${detail}` };
    });
}

function verdictOn(reply: Reply): Omit<TierCheck, 'tool' | 'tier'> {
  const detail =
    reply.kind === 'none' ? reply.problem.message : shown(reply.complaint?.message ?? reply.value);
  if (reply.refusedBy) return { verdict: 'refused', by: reply.refusedBy, detail };
  return { verdict: reply.kind === 'success' && !reply.complaint ? 'accepted' : 'inconclusive', detail };
}

function reachOf(tier: string, { tiers = {} }: ContractsFile): Set<string> {
  const reach = new Set([tier]);
  for (const name of reach) for (const included of tiers[name]?.includes ?? []) reach.add(included);
  return reach;
}
