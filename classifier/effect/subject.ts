import { EFFECT } from '../lexicons/effect.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import type { Span } from '../reading/span.js';

/** A definition with no verb describes what it returns, if it names information. Any other noun shows nothing. */
export function subjectOf(tool: ParsedTool): Span | undefined {
  const [opening] = tool.description.statements;
  if (namesInformation(tool)) return opening || !hasPayload(tool) ? tool.name : undefined;
  if (!opening || opensWithUnknownVerb(opening)) return undefined;
  if (opening.hasAt(GRAMMAR.interrogatives, opening.from) || opening.hasAt(EFFECT.listOpeners, opening.from))
    return opening;
  const isEnglish = opening.passage.language === 'en';
  const information = opening.find(EFFECT.information) ?? tool.input(EFFECT.lookupParameters)?.name;
  return information && (isEnglish || opening.length > 3 || !hasFreeText(tool)) ? information : undefined;
}

/** `order_status`, `is_available`. */
export function namesInformation({ name }: ParsedTool): boolean {
  return name.endsWith(EFFECT.information) || name.hasAt(EFFECT.questions, name.from);
}

export function hasPayload(tool: ParsedTool): boolean {
  return tool.input(EFFECT.payloads) !== undefined;
}

function hasFreeText(tool: ParsedTool): boolean {
  return tool.inputs.some(({ name }) => name.is(EFFECT.openParameters));
}

/** "Mirrors the trade", "Retires credits": a verb that the lexicons lack may do anything. */
function opensWithUnknownVerb(opening: Span): boolean {
  const { from } = opening;
  if (opening.hasAt(GRAMMAR.questionWords, from) || opening.hasAt(EFFECT.information, from)) return false;
  if (opening.hasAt(GRAMMAR.determiners, from + 1)) return true;
  const next = opening.wordAt(from + 1);
  if (opening.wordAt(from)?.form !== 's' || next?.kind !== 'word' || next.form === 'participle') return false;
  return !opening.slice(from + 1, from + 2).find(GRAMMAR.afterNouns, EFFECT.information);
}
