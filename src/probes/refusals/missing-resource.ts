import { NOT_CLAIMED } from '../../../scoring/observation/probe-result.js';
import { provoke, reactionBehindGate } from './reaction.js';
import { refusalProbe } from './refusal-probe.js';

/** Under a scheme of our own, so that no template takes it for a file or an address. */
export const NO_SUCH_RESOURCE = 'assay-check://no-such-resource';

export const missingResource = refusalProbe(async ({ client: { handshake }, connection }) => {
  if (!handshake.capabilities.resources) return NOT_CLAIMED;
  return provoke(connection, async (client) =>
    reactionBehindGate(
      await client.request('resources/read', { uri: NO_SUCH_RESOURCE }, { provoking: true }),
      client,
    ),
  );
});
