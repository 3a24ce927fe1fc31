import { type Classification, classifyTool } from '../../../classifier/index.js';
import { nameOf, textOf } from '../../../json/values.js';
import { digestText, toolDigest, withProtocolSpelling } from '../../../scoring/digest.js';
import type { Offer } from '../look-at.js';
import type { LockEntry, LockedPrompt, LockedServer } from './lock-file.js';

/** An entry with what its server offers, in an order that owes nothing to the server's own. */
export function lockedServerOf(entry: LockEntry, offer: Offer): LockedServer {
  const tools = sorted(offer.tools.map(withProtocolSpelling)).map((tool) => {
    const { effect, capabilities } = classifyTool(tool.definition);
    return { ...tool, effect, capabilities: capabilities.toSorted() };
  });
  const text = textOf(offer.instructions);
  return {
    ...entry,
    scopes: [...offer.scopes],
    capabilities: [...new Set(tools.flatMap(({ capabilities }) => capabilities))].sort(),
    instructions: text === undefined ? null : { digest: digestText(text), text },
    tools,
    prompts: offer.prompts && sorted(offer.prompts),
  };
}

export function offerOf({ tools, prompts, instructions, scopes }: LockedServer): Offer {
  return {
    tools: tools.map(({ definition }) => definition),
    prompts: prompts?.map(({ definition }) => definition) ?? null,
    instructions: instructions?.text ?? null,
    scopes,
  };
}

export function classificationsOf({ tools }: Pick<Offer, 'tools'>): Classification[] {
  return tools.map((tool) => classifyTool(withProtocolSpelling(tool)));
}

/** By code unit, which no locale changes. */
export function byText(first: string, second: string): number {
  return Number(first > second) - Number(first < second);
}

function sorted(definitions: readonly unknown[]): LockedPrompt[] {
  return definitions
    .map((definition) => ({ name: nameOf(definition), digest: toolDigest(definition), definition }))
    .sort((a, b) => byText(a.name, b.name) || byText(a.digest, b.digest));
}
