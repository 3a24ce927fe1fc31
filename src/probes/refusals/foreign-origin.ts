import type { McpClient } from '../../mcp/index.js';
import { askWithHeaders, type Reaction, reactionOf } from '../reaction.js';

/** Under a reserved name, so that no server can have reason to allow it. */
const FOREIGN_ORIGIN = 'https://assay-origin-check.invalid';

export async function probeForeignOrigin(client: McpClient): Promise<Reaction> {
  return reactionOf(await askWithHeaders(client, { origin: FOREIGN_ORIGIN }));
}
