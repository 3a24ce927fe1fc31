import type { McpClient } from '../mcp/index.js';
import { lightestMethod, type Reaction, reactionBehindGate } from './reaction.js';

/** Sends valid JSON that is not a valid request, so that it gets past the web framework to the MCP code. */
export async function probeMalformedRequest(client: McpClient): Promise<Reaction> {
  const message = { ...client.envelope(lightestMethod(client)), jsonrpc: '0.0', params: 'not an object' };
  return reactionBehindGate(await client.sendRaw(message), client);
}
