import { NOT_APPLICABLE, NOT_CLAIMED } from '../../../scoring/observation/probe-result.js';
import { askWithHeaders, reactionOf } from './reaction.js';
import { refusalProbe } from './refusal-probe.js';

/** A well-formed UUID, so that it is refused as unknown and not as unreadable. */
const NEVER_ISSUED = '00000000-0000-4000-8000-000000000000';

export const unknownSession = refusalProbe(async ({ client }) => {
  if (client.handshake.transport !== 'streamable-http') return NOT_APPLICABLE;
  if (!client.handshake.sessionIssued) return NOT_CLAIMED;
  return reactionOf(await askWithHeaders(client, { 'mcp-session-id': NEVER_ISSUED }));
});
