import type { McpClient } from '../mcp/index.js';
import { lightestMethod, type Reaction, reactionBehindGate } from './reaction.js';
import { withSecondTry } from './second-try.js';

/** Sends valid JSON that is not a valid request, so that it gets past the web framework to the MCP code. */
export async function probeMalformedRequest(client: McpClient): Promise<Reaction> {
  const message = { ...client.envelope(lightestMethod(client)), jsonrpc: '0.0', params: 'not an object' };
  return withSecondTry(async () => reactionBehindGate(await client.sendRaw(message), client));
}
