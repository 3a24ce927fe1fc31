import { provoke, reactionBehindGate } from './reaction.js';
import { refusalProbe } from './refusal-probe.js';

export const NO_SUCH_METHOD = 'assay/no_such_method';

export const unknownMethod = refusalProbe(({ connection }) =>
  provoke(connection, async (client) =>
    reactionBehindGate(await client.request(NO_SUCH_METHOD, {}, { provoking: true }), client),
  ),
);
