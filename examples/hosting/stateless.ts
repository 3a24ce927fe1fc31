import {
  createMcpHandler,
  localhostAllowedOrigins,
  type McpServer,
  originValidationResponse,
} from '@modelcontextprotocol/server';
import type { App } from '../example.js';

/** Serves `/mcp` on version 2 of the SDK: the 2026-07-28 revision, and `initialize` for older clients. */
export function mountStateless(app: App, createServer: () => McpServer): void {
  const handler = createMcpHandler(createServer);
  app.all(
    '/mcp',
    ({ req }) => originValidationResponse(req.raw, localhostAllowedOrigins()) ?? handler.fetch(req.raw),
  );
}
