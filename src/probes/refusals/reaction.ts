import type { ProbeResult } from '../../../scoring/observation/probe-result.js';
import { NOT_ATTEMPTED, ok } from '../../../scoring/observation/probe-result.js';
import type { ProbeValue } from '../../../scoring/observation/probes.js';
import {
  excerpt,
  isDisconnect,
  isSessionLost,
  type McpClient,
  type Reconnector,
  type RequestOutcome,
  RPC_CODES,
  readReply,
} from '../../mcp/index.js';

/** The errors with which a server shows that it read the request. */
const ABOUT_THE_REQUEST = new Set<unknown>([
  RPC_CODES.parseError,
  RPC_CODES.invalidRequest,
  RPC_CODES.methodNotFound,
  RPC_CODES.invalidParams,
]);

export type Reaction = ProbeResult<ProbeValue<'unknownTool'>>;

/** How the server answered a request that it ought to refuse. */
export function reactionOf(outcome: RequestOutcome): Reaction {
  const reply = readReply(outcome);
  // Some servers throttle with a JSON-RPC error under 200.
  if (reply.failure && (reply.kind === 'no_answer' || reply.failure.cause === 'throttled'))
    return reply.failure;
  const { kind, httpStatus, rpcCode, message } = reply;
  const codes = {
    ...(httpStatus !== undefined && { httpStatus }),
    ...(rpcCode !== undefined && { rpcCode }),
  };
  if (kind === 'rpc_error') return ok({ kind, ...codes, message: excerpt(message) });
  if (kind === 'tool_error') return ok({ kind, ...codes });
  // A body is left out: error pages are full of trace ids and dates.
  return ok({ kind: outcome.kind === 'result' ? 'result' : 'not_json_rpc', ...codes });
}

/** Sends a bad request, and sends it again on a new connection if an earlier one seems to have broken the session. */
export async function provoke(
  connection: Reconnector<McpClient>,
  send: (client: McpClient) => Promise<Reaction>,
): Promise<Reaction> {
  const client = await connection.current();
  const reaction = await send(client);
  const { transport, sessionIssued } = client.handshake;
  const hasState = transport !== 'streamable-http' || sessionIssued;
  if (!hasState || !suggestsLostSession(reaction)) return reaction;
  connection.markLost(client);
  return send(await connection.current());
}

/** Wider than the client's own test, since a needless new session costs little and a false verdict a lot. */
function suggestsLostSession(reaction: Reaction): boolean {
  if (reaction.state !== 'ok') return reaction.state === 'failed' && isDisconnect(reaction.cause);
  const { httpStatus, rpcCode, message = '' } = reaction.value;
  const isGone = httpStatus === 410 || isSessionLost(httpStatus, rpcCode);
  return /session/i.test(message) || (isGone && !ABOUT_THE_REQUEST.has(rpcCode));
}

/** A server that lists openly but gates all else has turned the request away unread: that shows nothing. */
export function reactionBehindGate(outcome: RequestOutcome, client: McpClient): Reaction {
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
): Promise<RequestOutcome> {
  const ask = (method: string) => client.request(method, {}, { headers, provoking: true });
  // Where some methods are gated, only one that is known to be open shows what the headers do.
  if (client.challenge()) return ask('tools/list');
  const outcome = await ask(lightestMethod(client));
  return outcome.kind === 'rpc_error' && outcome.error.code === RPC_CODES.methodNotFound
    ? ask('tools/list')
    : outcome;
}
