import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { Example } from '../example.js';
import { mountSessions } from '../hosting/sessions.js';

/** A template that was published before anything was added to it. */
export const starter: Example = {
  listing: { name: 'com.example/starter', description: 'My first MCP server.', version: '0.1.0' },
  status: 'empty',
  mount: (app) => mountSessions(app, () => new McpServer({ name: 'starter', version: '0.1.0' })),
};
