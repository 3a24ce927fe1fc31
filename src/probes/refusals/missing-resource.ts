import { NOT_CLAIMED } from '../../../scoring/observation/probe-result.js';
import { provoke, reactionBehindGate } from './reaction.js';
import { refusalProbe } from './refusal-probe.js';

/** Under a scheme of our own, so that no template takes it for a file or an address. */
const uri = 'assay-check://no-such-resource';

export const missingResource = refusalProbe(async ({ client: { handshake }, connection }) => {
  if (!handshake.capabilities.resources) return NOT_CLAIMED;
  return provoke(connection, async (client) =>
    reactionBehindGate(await client.request('resources/read', { uri }, { provoking: true }), client),
  );
});
