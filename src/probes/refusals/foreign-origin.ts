import { askWithHeaders, provoke, reactionOf } from './reaction.js';
import { refusalProbe } from './refusal-probe.js';

/** Under a reserved name, so that no server can have reason to allow it. */
export const FOREIGN_ORIGIN = 'https://assay-origin-check.invalid';

export const foreignOrigin = refusalProbe(({ connection }) =>
  provoke(connection, async (client) => reactionOf(await askWithHeaders(client, { origin: FOREIGN_ORIGIN }))),
);
