import { isObject } from '../../json/values.js';
import type { ProbeResult } from '../../scoring/observation/probe-result.js';
import { NOT_ATTEMPTED, ok } from '../../scoring/observation/probe-result.js';
import type { ProbeValue } from '../../scoring/observation/probes.js';
import { METHOD_NOT_FOUND } from '../../scoring/observation/read-list.js';
import { failureOf, type McpClient, type Outcome } from '../mcp/index.js';

const MAX_MESSAGE_LENGTH = 200;

export type Reaction = ProbeResult<ProbeValue<'unknownTool'>>;

/** How the server answered a request that it ought to refuse. */
export function reactionOf(outcome: Outcome): Reaction {
  // Some servers throttle with a JSON-RPC error under 200.
  const failure = failureOf(outcome);
  if (failure?.cause === 'throttled') return failure;
  const status = outcome.httpStatus === undefined ? {} : { httpStatus: outcome.httpStatus };
  switch (outcome.kind) {
    case 'failed':
      return outcome.failure;
    case 'rpc_error': {
      const { code, message } = outcome.error;
      const rpcCode = code === undefined ? {} : { rpcCode: code };
      const quoted = message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed();
      return ok({ kind: 'rpc_error', ...status, ...rpcCode, message: quoted });
    }
    case 'result':
      return ok({
        kind: isObject(outcome.result) && outcome.result.isError === true ? 'tool_error' : 'result',
        ...status,
      });
    default:
      // The body is left out: error pages are full of trace ids and dates.
      return ok({ kind: 'not_json_rpc', ...status });
  }
}

/** A server that lists openly but gates all else has turned the request away unread: that shows nothing. */
export function reactionBehindGate(outcome: Outcome, client: McpClient): Reaction {
  const turnedAway = outcome.challenge !== undefined && client.challenge() !== null;
  return turnedAway && outcome.kind !== 'failed' ? NOT_ATTEMPTED : reactionOf(outcome);
}

/** The cheapest request that a server of this era has to serve. */
export function lightestMethod(client: McpClient): string {
  return client.handshake.era === 'modern' ? 'server/discover' : 'ping';
}

/** Sends the cheapest request with odd headers. A server that lacks it would refuse it for the wrong reason. */
export async function askWithHeaders(
  client: McpClient,
  headers: Readonly<Record<string, string>>,
): Promise<Outcome> {
  const ask = (method: string) => client.request(method, {}, { headers, provoking: true });
  // Where some methods are gated, only one that is known to be open shows what the headers do.
  if (client.challenge()) return ask('tools/list');
  const outcome = await ask(lightestMethod(client));
  return outcome.kind === 'rpc_error' && outcome.error.code === METHOD_NOT_FOUND
    ? ask('tools/list')
    : outcome;
}
