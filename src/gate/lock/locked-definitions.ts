import { type Classification, classifyTool } from '../../../classifier/index.js';
import { nameOf, textOf } from '../../../json/values.js';
import { digestText, toolDigest, withProtocolSpelling } from '../../../scoring/digest.js';
import type { LabelOverride } from '../../../scoring/report.js';
import { classifyWith } from '../../../scoring/tools/apply-override.js';
import type { ServerDefinitions } from '../read-servers.js';
import type { LockEntry, LockedPrompt, LockedServer } from './lock-file.js';

/** Adds a server's definitions to its entry, sorted so that the server's own order does not matter. */
export function lockedServerOf(entry: LockEntry, definitions: ServerDefinitions): LockedServer {
  const tools = sorted(definitions.tools.map(withProtocolSpelling)).map((tool) => {
    const { effect, capabilities } = classifyTool(tool.definition);
    return { ...tool, effect, capabilities: capabilities.toSorted() };
  });
  const text = textOf(definitions.instructions);
  return {
    ...entry,
    installed: definitions.installed,
    clientCapabilities: definitions.clientCapabilities,
    capableOnlyTools: definitions.capableOnlyTools?.length
      ? definitions.capableOnlyTools.toSorted(byText)
      : undefined,
    scopes: [...definitions.scopes],
    capabilities: [...new Set(tools.flatMap(({ capabilities }) => capabilities))].sort(),
    instructions: text === undefined ? null : { digest: digestText(text), text },
    tools,
    prompts: definitions.prompts && sorted(definitions.prompts),
  };
}

export function definitionsOf({
  tools,
  prompts,
  instructions,
  scopes,
  installed,
  clientCapabilities,
  capableOnlyTools,
}: LockedServer): ServerDefinitions {
  return {
    tools: tools.map(({ definition }) => definition),
    prompts: prompts?.map(({ definition }) => definition) ?? null,
    instructions: instructions?.text ?? null,
    scopes,
    installed,
    clientCapabilities,
    capableOnlyTools,
  };
}

export function classificationsOf(
  { tools }: Pick<ServerDefinitions, 'tools'>,
  overrides: readonly LabelOverride[] = [],
): Classification[] {
  return tools.map((tool) => classifyWith(withProtocolSpelling(tool), overrides));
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
