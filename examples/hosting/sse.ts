import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import type { App } from '../example.js';

/** Serves `/sse` on version 1 of the SDK: the HTTP+SSE transport of 2024-11-05. */
export function mountSse(app: App, createServer: () => McpServer): void {
  const streams = new Map<string, SSEServerTransport>();
  app.get('/sse', async ({ env }) => {
    const transport = new SSEServerTransport('/messages', env.outgoing);
    streams.set(transport.sessionId, transport);
    env.outgoing.once('close', () => streams.delete(transport.sessionId));
    await createServer().connect(transport);
    return RESPONSE_ALREADY_SENT;
  });
  app.post('/messages', async (context) => {
    const transport = streams.get(context.req.query('sessionId') ?? '');
    if (!transport) return context.text('Session not found', 404);
    await transport.handlePostMessage(context.env.incoming, context.env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });
}
