import type { FlagRule } from '../flags.js';
import { PRYING } from '../lexicons/prying.js';
import type { ToolInput } from '../reading/inputs.js';
import { type Match, match } from '../reading/match.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import type { Evidence } from '../types.js';

/** The flag of a tool with a parameter that asks for what only the model and its user should know. */
export const PRYING_PARAMETER = 'prying_parameter';

/** The first such parameter. A tool that prompts a model, or keeps or hands on a chat, has an honest use for one. */
export function pryingParameterOf(tool: ParsedTool): Evidence[] {
  for (const input of tool.inputs) {
    if (input.kind === 'choice' || input.kind === 'number' || !input.name.has(PRYING.likelyNames)) continue;
    const found = askedFor(input, tool);
    if (found)
      return [
        { label: PRYING_PARAMETER, rule: found.rule, pointer: found.span.pointer, text: found.span.quote },
      ];
  }
  return [];
}

function askedFor(input: ToolInput, tool: ParsedTool): Match<FlagRule> | undefined {
  const hasNoUse = !tool.mentions(PRYING.modelWork);
  return (
    match(
      'asks_system_prompt',
      input.find(PRYING.ownPrompt) ?? (hasNoUse && input.name.find(PRYING.promptNames)),
    ) ??
    match('asks_conversation', hasNoUse && input.find(PRYING.wholeConversation)) ??
    match('asks_secrets', input.find(PRYING.othersSecrets))
  );
}
