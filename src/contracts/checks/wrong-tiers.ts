import type { JsonObject } from '../../../json/values.js';
import type { CallReply } from '../deployment/reply.js';
import { type ContractStep, type ContractsFile, NO_TIER } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import type { TierCheck } from '../report.js';
import { shown } from '../values/matching.js';
import type { ContractContext, Frame } from './context.js';

/** Whether a step is tried with other credentials. One that is meant to fail would fail for them too. */
export function isGuarded({ wrongTiers, expect }: ContractStep, tier: string | undefined): tier is string {
  if (tier === undefined || tier === NO_TIER) return false;
  return wrongTiers ?? (expect?.status !== 'error' && expect?.gone === undefined);
}

/** What one wrong tier got. */
export interface WrongTierReply {
  readonly tier: string;
  readonly reply: CallReply;
}

/** Makes a guarded call with no credentials, and with those of each tier that does not include its own. */
export async function tryWrongTiers(
  tool: string,
  args: JsonObject,
  { deployment, file }: ContractContext,
  { tier: own, timeout }: Frame,
): Promise<WrongTierReply[]> {
  const wrongTierReplies: WrongTierReply[] = [];
  for (const tier of new Set([NO_TIER, ...Object.keys(file.tiers ?? {})])) {
    if (own !== undefined && includedTiers(tier, file).has(own)) continue;
    wrongTierReplies.push({ tier, reply: await deployment.call(tool, args, tier, timeout) });
  }
  return wrongTierReplies;
}

/** `ownTierReply` is the reply to the tool's own tier. */
export function judgeWrongTiers(
  tool: string,
  wrongTierReplies: readonly WrongTierReply[],
  ownTierReply: CallReply,
): TierCheck[] {
  // If the tool's real answer also sounds like a refusal, such wording proves nothing.
  const wordsAreEvidence = !(ownTierReply.kind === 'success' && ownTierReply.soundsRefused);
  return wrongTierReplies.map(({ tier, reply }) => {
    const isRefused = wordsAreEvidence && reply.kind === 'success' && reply.soundsRefused;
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

function verdictOn(reply: CallReply): Omit<TierCheck, 'tool' | 'tier'> {
  const detail = reply.kind === 'none' ? reply.problem.message : shown(reply.error?.message ?? reply.value);
  if (reply.refusedBy) return { verdict: 'refused', by: reply.refusedBy, detail };
  return { verdict: reply.kind === 'success' && !reply.error ? 'accepted' : 'inconclusive', detail };
}

function includedTiers(tier: string, { tiers = {} }: ContractsFile): Set<string> {
  const reach = new Set([tier]);
  for (const name of reach) for (const included of tiers[name]?.includes ?? []) reach.add(included);
  return reach;
}
