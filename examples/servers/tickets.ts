import { McpServer } from '@modelcontextprotocol/server';
import { type Example, text } from '../example.js';
import { requireOAuth } from '../hosting/oauth.js';
import { mountStateless } from '../hosting/stateless.js';

const TICKETS = [
  { id: 1, subject: 'The printer is out of paper' },
  { id: 2, subject: 'The lift is stuck' },
];

function createServer(): McpServer {
  const server = new McpServer({ name: 'tickets', version: '5.2.0' });
  server.registerTool(
    'list_tickets',
    { description: 'Lists the open support tickets.', annotations: { readOnlyHint: true } },
    () => text(JSON.stringify(TICKETS)),
  );
  return server;
}

/** Behind OAuth, with its metadata published. Its tools cannot be seen without signing in. */
export const tickets: Example = {
  listing: {
    name: 'com.example/tickets',
    title: 'Tickets',
    description: "Reads a help desk's tickets.",
    version: '5.2.0',
    websiteUrl: 'https://example.com/tickets',
  },
  status: 'auth_required',
  mount(app, origin) {
    requireOAuth(app, origin, 'tickets:read');
    mountStateless(app, createServer);
  },
};
