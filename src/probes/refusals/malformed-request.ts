import { ok } from '../../../scoring/observation/probe-result.js';
import { type McpClient, withSecondTry } from '../../mcp/index.js';
import { lightestMethod, provoke, type Reaction, reactionBehindGate, reactionOf } from './reaction.js';
import { refusalProbe } from './refusal-probe.js';

export const malformedRequest = refusalProbe(({ connection }) => provoke(connection, sendMalformed));

/** Sends valid JSON that is not a valid request, so that it gets past the web framework to the MCP code. */
async function sendMalformed(client: McpClient): Promise<Reaction> {
  const message = { ...client.envelope(lightestMethod(client)), jsonrpc: '0.0', params: 'not an object' };
  if (client.handshake.transport !== 'stdio') {
    return withSecondTry(async () => reactionBehindGate(await client.sendRaw(message), client));
  }

  const reaction = reactionOf(await client.sendRaw(message, { timeoutMs: client.malformedLineWaitMs() }));
  return reaction.state === 'failed' && reaction.cause === 'timeout'
    ? ok({ kind: 'not_json_rpc' })
    : reaction;
}
