import { typesOf } from '../../../classifier/schema-walker.js';
import type { JsonObject } from '../../../json/values.js';
import { defineDimension } from '../../engine/define-dimension.js';
import type { ParameterWording } from '../../tools/wording/read-wording.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';
import { mayTakeParameters, meanCredit, type ParameterCredit } from './parameter-share.js';

const NUMBER_BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'enum', 'const'];
/** The keywords of which a type needs one to say which values it takes. */
const BOUNDS: ReadonlyMap<string, readonly string[]> = new Map([
  ['integer', NUMBER_BOUNDS],
  ['number', NUMBER_BOUNDS],
  ['array', ['items', 'prefixItems']],
  ['object', ['properties', 'additionalProperties', 'patternProperties']],
]);
const UNBOUNDED_CREDIT = 0.5;

const { outcomes, verdict } = toolShare({
  that: 'parameters are typed and bounded',
  fix: 'Give each parameter a type, each number a minimum or maximum, each array its items and each object its properties.',
});

export const parameterTypes = defineDimension({
  id: 'parameter_types',
  title: 'Types and bounds',
  checks:
    'Each parameter has a type; a number also has a bound, an array its items and an object its properties. A type without these earns half.',
  basis: 'Our judgement: a client can check an argument only against what the schema says.',
  reads: ['wording'],
  claim: 'parameters',
  ...NO_LISTS,
  outcomes,
  judge: ({ wording }) => verdict(wording.filter(mayTakeParameters), (tool) => meanCredit(tool, creditOf)),
});

function creditOf({ parameter: { parts } }: ParameterWording): ParameterCredit {
  const types = typesOf(parts);
  if (types.length === 0) return [0, 'Give it a type.'];
  const has = (keywords: readonly string[]) => (schema: JsonObject) => keywords.some((key) => key in schema);
  const schemas = parts.map(({ schema }) => schema);
  const bounded = types.every((type) => {
    const keywords = BOUNDS.get(type);
    return !keywords || schemas.some(has(keywords));
  });
  return bounded ? [1] : [UNBOUNDED_CREDIT, 'Give it a minimum or maximum, its items or its properties.'];
}
