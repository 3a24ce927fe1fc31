import type { McpClient } from '../../mcp/index.js';
import { type Reaction, reactionBehindGate } from '../reaction.js';

export async function probeUnknownMethod(client: McpClient): Promise<Reaction> {
  return reactionBehindGate(await client.request('assay/no_such_method', {}, { provoking: true }), client);
}
