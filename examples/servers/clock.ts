import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { type Example, text } from '../example.js';
import { mountSse } from '../hosting/sse.js';

function createServer(): McpServer {
  const server = new McpServer({ name: 'clock', version: '0.9.0' });
  server.registerTool(
    'get_time',
    {
      description: 'Returns the current date and time in a time zone.',
      inputSchema: { timeZone: z.string().describe('An IANA time zone, such as Asia/Tokyo.') },
    },
    ({ timeZone }) => text(new Date().toLocaleString('en-GB', { timeZone })),
  );
  server.registerTool('list_time_zones', { description: 'Lists the names of all time zones.' }, () =>
    text(Intl.supportedValuesOf('timeZone').join('\n')),
  );
  return server;
}

/** Still on the deprecated HTTP+SSE transport. */
export const clock: Example = {
  listing: {
    name: 'com.example/clock',
    description: 'Tells the time anywhere in the world.',
    version: '0.9.0',
  },
  status: 'live',
  transport: 'sse',
  mount: (app) => mountSse(app, createServer),
};
