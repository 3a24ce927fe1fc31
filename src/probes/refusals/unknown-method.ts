import { provoke, reactionBehindGate } from './reaction.js';
import { refusalProbe } from './refusal-probe.js';

export const unknownMethod = refusalProbe(({ connection }) =>
  provoke(connection, async (client) =>
    reactionBehindGate(await client.request('assay/no_such_method', {}, { provoking: true }), client),
  ),
);
