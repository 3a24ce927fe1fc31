import { ok } from '../../../scoring/observation/probe-result.js';
import type { McpClient } from '../../mcp/index.js';
import { lightestMethod, type Reaction, reactionBehindGate, reactionOf } from '../reaction.js';
import { withSecondTry } from '../second-try.js';
import { refusalProbe } from './refusal-probe.js';

// Many processes drop such a line in silence, which is not worth a whole time-out to learn.
const MIN_STDIO_WAIT_MS = 300;
const STDIO_WAIT_IN_LATENCIES = 10;

export const malformedRequest = refusalProbe(({ connection }) => connection.provoke(sendMalformed));

/** Sends valid JSON that is not a valid request, so that it gets past the web framework to the MCP code. */
async function sendMalformed(client: McpClient): Promise<Reaction> {
  const message = { ...client.envelope(lightestMethod(client)), jsonrpc: '0.0', params: 'not an object' };
  if (client.handshake.transport !== 'stdio') {
    return withSecondTry(async () => reactionBehindGate(await client.sendRaw(message), client));
  }
  const usualMs = client.latencies().at(-1) ?? 0;
  const timeoutMs = Math.max(MIN_STDIO_WAIT_MS, usualMs * STDIO_WAIT_IN_LATENCIES);
  const reaction = reactionOf(await client.sendRaw(message, { timeoutMs }));
  return reaction.state === 'failed' && reaction.cause === 'timeout'
    ? ok({ kind: 'not_json_rpc' })
    : reaction;
}
