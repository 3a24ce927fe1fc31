import type { McpClient } from '../mcp/index.js';
import { lightestMethod, type Reaction, reactionOf } from './reaction.js';

/** Under a reserved name, so that no server can have reason to allow it. */
const FOREIGN_ORIGIN = 'https://assay-origin-check.invalid';

export async function probeForeignOrigin(client: McpClient): Promise<Reaction> {
  // Where some methods are gated, only one that is known to be open shows what the Origin does.
  const method = client.challenge() ? 'tools/list' : lightestMethod(client);
  return reactionOf(
    await client.request(method, {}, { headers: { origin: FOREIGN_ORIGIN }, provoking: true }),
  );
}
