import { defineDimension } from '../../engine/define-dimension.js';
import type { ParameterWording } from '../../tools/wording/read-wording.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';
import { explainsItself, mayTakeParameters, meanCredit, type ParameterCredit } from './parameter-share.js';

const FULL_WORDS = 3;

const { outcomes, verdict } = toolShare({
  that: 'parameters are explained',
  fix: 'Say what each parameter means, in words that its name does not already give.',
  scale: 'graded',
});

export const parameterDescriptions = defineDimension({
  id: 'parameter_descriptions',
  title: 'Parameter descriptions',
  checks: `Each parameter, at any depth, is explained in the schema or in the tool's description, with ${FULL_WORDS} words beyond its name; fewer earn a part. Text that contradicts the schema earns nothing. Each tool that takes parameters counts equally.`,
  basis: 'Our judgement: a model fills in arguments from these.',
  blindSpot: 'The one contradiction that it finds is a required parameter that is called optional.',
  reads: ['wording'],
  claim: 'parameters',
  ...NO_LISTS,
  outcomes,
  judge: ({ wording }) => verdict(wording.filter(mayTakeParameters), (tool) => meanCredit(tool, creditOf)),
});

function creditOf({ parameter, addedWords, contradictsSchema }: ParameterWording): ParameterCredit {
  if (contradictsSchema) return [0, 'The text says optional and the schema says required: correct one.'];
  if (explainsItself(parameter)) return [1];
  if (addedWords === 0) return [0, 'Nothing is said beyond the name: write what it selects or changes.'];
  return [addedWords / FULL_WORDS, 'Little is said beyond the name: add what it selects or changes.'];
}
