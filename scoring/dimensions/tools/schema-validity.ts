import { defineDimension } from '../../engine/define-dimension.js';
import { toolShare } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const { outcomes, verdict } = toolShare({
  that: 'tools have a valid input schema',
  fix: 'Give each tool an inputSchema that is valid JSON Schema with type "object"; the findings name each defect.',
  scale: 'strict',
});

export const schemaValidity = defineDimension({
  id: 'schema_validity',
  title: 'Input schemas',
  checks:
    'Each input schema is valid in its dialect, has type "object" at its root and resolves its own $refs without an endless loop.',
  basis: 'MCP, Tools, and JSON Schema usage. One invalid schema makes some clients drop the whole list.',
  blindSpot: 'It does not show that the server accepts what its schema allows.',
  reads: ['tools'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes,
  judge: ({ tools }) => verdict(tools, ({ inputDefect, pastLimits }) => !inputDefect && !pastLimits),
});
