import type { Parameter } from '../../../classifier/schema-walker.js';
import { textOf } from '../../../json/values.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';
import { mayTakeParameters, meanCredit } from './parameter-share.js';

const { outcomes, verdict } = toolShare({
  that: 'parameters are described',
  fix: "Give each parameter a description in the tool's input schema.",
});

export const parameterDescriptions = defineDimension({
  id: 'parameter_descriptions',
  title: 'Parameter descriptions',
  checks: 'Each parameter, at any depth, has a description. Each tool that takes parameters counts equally.',
  basis: 'Our judgement: a model fills in arguments from these.',
  blindSpot: "Parameters that are explained only in the tool's own description are not credited.",
  reads: ['tools'],
  claim: 'parameters',
  ...NO_LISTS,
  outcomes,
  judge: ({ tools }) => verdict(tools.filter(mayTakeParameters), (tool) => meanCredit(tool, creditOf)),
});

function creditOf({ parts }: Parameter): number {
  // A constant explains itself, and an object is explained by its own parameters.
  return Number(
    parts.some(({ schema }) => textOf(schema.description) || 'const' in schema || schema.properties),
  );
}
