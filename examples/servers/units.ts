import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { type Example, structured } from '../example.js';
import { mountStateless } from '../hosting/stateless.js';

const METRES = { mm: 0.001, m: 1, km: 1000, in: 0.0254, ft: 0.3048, mi: 1609.344 };
const unit = z.enum(['mm', 'm', 'km', 'in', 'ft', 'mi']);
const annotations = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};

const listing = {
  name: 'com.example/units',
  title: 'Units',
  description: 'Converts lengths between metric and imperial units.',
  version: '2.1.0',
  websiteUrl: 'https://example.com/units',
  repository: { url: 'https://git.example.com/units', source: 'git' },
};
const serverInfo = {
  name: 'units',
  title: listing.title,
  version: listing.version,
  websiteUrl: listing.websiteUrl,
};

const convertLength = {
  title: 'Convert a length',
  description: 'Converts a length from one unit to another. Returns the converted value with its unit.',
  inputSchema: z.strictObject({
    value: z.number().min(0).describe('The length to convert, such as 26.2.'),
    from: unit.describe('The unit that the length is given in.'),
    to: unit.describe('The unit to express it in.'),
  }),
  outputSchema: z.object({ value: z.number(), unit }),
  annotations,
};

const listUnits = {
  title: 'List the units',
  description: 'Lists every unit that convert_length accepts. Returns the length of each in metres.',
  inputSchema: z.strictObject({}),
  outputSchema: z.object({ metres: z.record(z.string(), z.number()) }),
  annotations,
};

function createServer(): McpServer {
  const server = new McpServer(serverInfo, { instructions: 'Use convert_length for any change of unit.' });
  server.registerTool('convert_length', convertLength, ({ value, from, to }) =>
    structured({ value: (value * METRES[from]) / METRES[to], unit: to }),
  );
  server.registerTool('list_units', listUnits, () => structured({ metres: METRES }));
  const table = { description: 'The length of each unit in metres.', mimeType: 'application/json' };
  server.registerResource('unit_table', 'units://table', table, (uri) => ({
    contents: [{ uri: uri.href, text: JSON.stringify(METRES) }],
  }));
  return server;
}

/** Made from the definitions that are served, so that it cannot drift from them. */
const cardTools = Object.entries({ convert_length: convertLength, list_units: listUnits }).map(
  ([name, tool]) => ({
    ...tool,
    name,
    inputSchema: z.toJSONSchema(tool.inputSchema),
    outputSchema: z.toJSONSchema(tool.outputSchema),
  }),
);

/** Well made: described, typed, annotated, and true to its card. */
export const units: Example = {
  listing,
  status: 'live',
  mount(app) {
    mountStateless(app, createServer);
    app.get('/.well-known/mcp/server-card.json', (context) => context.json({ serverInfo, tools: cardTools }));
  },
};
