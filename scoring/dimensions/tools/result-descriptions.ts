import { isObject } from '../../../json/values.js';
import { defineDimension } from '../../engine/define-dimension.js';
import type { ToolWording } from '../../tools/wording/read-wording.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const OTHER_LANGUAGE_WORDS = 10;

const { outcomes, verdict } = toolShare({
  that: 'tools say what comes back',
  fix: 'Say what comes back, such as "Returns the id, title and state of each match", or list the fields in an outputSchema.',
  scale: 'graded',
});

export const resultDescriptions = defineDimension({
  id: 'result_descriptions',
  title: 'What comes back',
  checks: `Each tool says what it returns, in a sentence or by the fields of an output schema. A description that is not in English also passes by adding ${OTHER_LANGUAGE_WORDS} words.`,
  basis: 'Our judgement: a model plans its next call from what it expects of this one.',
  blindSpot: 'It goes by wording such as "returns" and "including".',
  reads: ['wording'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes,
  judge: ({ wording }) => verdict(wording, saysResult),
});

function saysResult({ tool, blank, saysResult, otherLanguageWords }: ToolWording): boolean {
  if (!blank && (saysResult || otherLanguageWords >= OTHER_LANGUAGE_WORDS)) return true;
  const { outputSchema } = tool.definition;
  const fields = isObject(outputSchema) && isObject(outputSchema.properties) ? outputSchema.properties : {};
  // SDKs wrap any plain return value in a field of this name.
  return Object.keys(fields).some((name) => name !== 'result');
}
