import { typesOf } from '../../../classifier/schema-walker.js';
import { defineDimension } from '../../engine/define-dimension.js';
import type { ParameterWording } from '../../tools/wording/read-wording.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';
import { mayTakeParameters, meanCredit, type ParameterCredit } from './parameter-share.js';

const VALUE_KEYWORDS = 'enum const format pattern examples minimum maximum maxLength properties'.split(' ');
const ID_NAME = /(?:^|[_-])ids?$|[a-z]I[dD]s?$/;

const { outcomes, verdict } = toolShare({
  that: 'parameters show which values they take',
  fix: 'Show which values each parameter takes, in the schema or in its description.',
  scale: 'graded',
});

export const parameterValues = defineDimension({
  id: 'parameter_values',
  title: 'Formats, units and allowed values',
  checks:
    'Each parameter that is not a boolean has allowed values, a format, a limit or an example in its schema, or text that gives one of those, a unit, a default or the tool that supplies the value. Text that is not in English also passes by its length.',
  basis:
    'Our judgement: a model that must guess the form of a date or the source of an id often guesses wrong.',
  blindSpot: 'It does not show that the server accepts the values shown.',
  reads: ['wording'],
  claim: 'parameters',
  ...NO_LISTS,
  outcomes,
  judge: ({ wording }) => verdict(wording.filter(mayTakeParameters), (tool) => meanCredit(tool, creditOf)),
});

function creditOf({ parameter: { name, parts }, showsValues }: ParameterWording): ParameterCredit {
  if (showsValues || parts.some(({ schema }) => VALUE_KEYWORDS.some((key) => key in schema))) return [1];
  const types = typesOf(parts);
  if (types.includes('boolean')) return [1];
  if (ID_NAME.test(name)) return [0, 'Name the tool that returns this id, or show an example of it.'];
  if (types.includes('number') || types.includes('integer')) return [0, 'Give its unit and its range.'];
  return [0, 'List the allowed values, or give the format with an example.'];
}
