import { isObject } from '../../../json/values.js';
import { defineDimension } from '../../engine/define-dimension.js';
import { schemaDefect } from '../../tools/schema-defect.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const { outcomes, verdict } = toolShare({
  that: 'tools have a valid output schema',
  fix: 'Declare an outputSchema for each tool, and return structuredContent that fits it.',
});

export const outputSchemas = defineDimension({
  id: 'output_schemas',
  title: 'Output schemas',
  checks: 'Each tool says what it returns, in a valid schema that is not empty.',
  basis: 'Our judgement: MCP makes outputSchema optional, and without it no client can check a result.',
  blindSpot: 'It does not show that results fit the schema.',
  reads: ['tools'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes,
  judge: ({ tools }) =>
    verdict(tools, ({ definition: { outputSchema }, readWhole }) => {
      if (!readWhole || !isObject(outputSchema) || Object.keys(outputSchema).length === 0) return false;
      return schemaDefect(outputSchema, 'outputSchema') === undefined;
    }),
});
