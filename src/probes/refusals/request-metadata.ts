import { NOT_APPLICABLE } from '../../../scoring/observation/probe-result.js';
import { type McpClient, type RequestOutcome, VERSION_KEY, withSecondTry } from '../../mcp/index.js';
import { reactionBehindGate } from './reaction.js';
import { refusalProbe } from './refusal-probe.js';

const METHOD = 'server/discover';
export const NO_SUCH_VERSION = '2099-01-01';

export const missingMeta = statelessProbe((client) =>
  client.sendRaw({ ...client.envelope(METHOD), params: {} }),
);

export const unsupportedVersion = statelessProbe((client) =>
  client.sendRaw(client.envelope(METHOD, { _meta: { [VERSION_KEY]: NO_SUCH_VERSION } })),
);

export const headerMismatch = statelessProbe((client) =>
  client.sendRaw(client.envelope(METHOD), { headers: { 'mcp-method': 'tools/list' } }),
);

/** A probe of a rule that only 2026-07-28 has. */
function statelessProbe(send: (client: McpClient) => Promise<RequestOutcome>) {
  return refusalProbe(async ({ client }) =>
    client.handshake.era === 'modern'
      ? withSecondTry(async () => reactionBehindGate(await send(client), client))
      : NOT_APPLICABLE,
  );
}
