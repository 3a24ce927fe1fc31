import type { McpClient } from '../../mcp/index.js';
import { askWithHeaders, type Reaction, reactionOf } from '../reaction.js';
import { NOT_APPLICABLE, NOT_CLAIMED } from '../results.js';

/** A well-formed UUID, so that it is refused as unknown and not as unreadable. */
const NEVER_ISSUED = '00000000-0000-4000-8000-000000000000';

export async function probeUnknownSession(client: McpClient): Promise<Reaction> {
  if (client.handshake.transport !== 'streamable-http') return NOT_APPLICABLE;
  if (!client.handshake.sessionIssued) return NOT_CLAIMED;
  return reactionOf(await askWithHeaders(client, { 'mcp-session-id': NEVER_ISSUED }));
}
