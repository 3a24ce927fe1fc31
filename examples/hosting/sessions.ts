import { randomUUID } from 'node:crypto';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport as Transport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import type { App } from '../example.js';

const UNKNOWN_SESSION = { jsonrpc: '2.0', id: null, error: { code: -32001, message: 'Session not found' } };

/** Serves `/mcp` on version 1 of the SDK: Streamable HTTP with `initialize` and sessions. */
export function mountSessions(app: App, createServer: () => McpServer): void {
  const sessions = new Map<string, Transport>();
  app.all('/mcp', async (context) => {
    const id = context.req.header('mcp-session-id');
    if (id !== undefined)
      return sessions.get(id)?.handleRequest(context.req.raw) ?? context.json(UNKNOWN_SESSION, 404);

    const transport: Transport = new Transport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (opened) => void sessions.set(opened, transport),
      onsessionclosed: (closed) => void sessions.delete(closed),
    });
    await createServer().connect(transport);
    return transport.handleRequest(context.req.raw);
  });
}
