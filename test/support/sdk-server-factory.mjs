import { z } from 'zod';

const SDKS = {
  legacy: () => import('@modelcontextprotocol/sdk/server/mcp.js'),
  modern: () => import('@modelcontextprotocol/server'),
};

/** The same small server on the official SDK of either era. */
export async function createSdkServer(era, extend) {
  const { McpServer } = await SDKS[era]();
  const shape = (fields) => (era === 'modern' ? z.object(fields) : fields);
  const server = new McpServer({ name: `sdk-${era}`, version: '1.0.0' }, { instructions: 'Ask for a town.' });
  const town = z.string().describe('The name of the town.');

  server.registerTool(
    'get_forecast',
    {
      description: 'Returns the forecast for a town.',
      inputSchema: shape({ town: era === 'modern' ? town.meta({ 'x-mcp-header': 'Town' }) : town }),
      outputSchema: shape({ town: z.string(), sky: z.string() }),
      annotations: { readOnlyHint: true },
    },
    (args) => {
      const forecast = { town: args.town, sky: 'clear' };
      return { content: [{ type: 'text', text: JSON.stringify(forecast) }], structuredContent: forecast };
    },
  );
  server.registerTool(
    'save_note',
    {
      description: 'Saves a note.',
      inputSchema: shape({ text: z.string().describe('The text of the note.') }),
      annotations: { readOnlyHint: false, destructiveHint: false },
    },
    () => ({ content: [{ type: 'text', text: 'Saved.' }] }),
  );
  server.registerPrompt(
    'plan_trip',
    { description: 'Plans a trip.', argsSchema: shape({ town }) },
    (args) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Plan a trip to ${args.town}.` } }],
    }),
  );
  server.registerResource(
    'almanac',
    'weather://almanac',
    { description: "Last year's weather.", mimeType: 'text/plain' },
    (uri) => ({
      contents: [{ uri: uri.href, text: 'Mostly clear.' }],
    }),
  );
  extend?.(server);
  return server;
}
