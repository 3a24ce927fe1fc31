import { paramHeaders, RPC_CODES, routingHeaders } from '../../mcp/index.js';
import { admitCall } from '../guard/admit-call.js';
import { judgeResult } from '../guard/judge-result.js';
import { disagreement } from '../guard/malformation.js';
import { resultPolicyFor } from '../guard/screen-result.js';
import type { Ruling } from '../guard/verdict.js';
import { lostSession, relayed, rpcError } from '../messages/answer.js';
import { isModern, paramsOf } from '../messages/fields.js';
import type { PendingRequest } from './pending-request.js';
import { passedRefusal } from './relay.js';
import type { SessionParts } from './session-parts.js';

/** Takes one `tools/call` through the guard, up to the server, and through the guard again. */
export async function serveCall(request: PendingRequest, parts: SessionParts): Promise<Ruling> {
  const { message, caller } = request;
  const params = paramsOf(message);
  const toolStatus = await parts.watch.statusOf(String(params.name));
  const admission = admitCall(message, toolStatus, parts.rules);
  if ('refused' in admission)
    return missingHeader(admission.refused, request) ?? withChallenge(admission.refused, request, parts);

  const profile = toolStatus.locked ?? toolStatus.live;
  // A read in the lock file may have become a write since.
  const profiles = [toolStatus.locked, toolStatus.live].filter((each) => each !== undefined);
  const mirrored = isModern(message)
    ? paramHeaders(profile?.definitions[0]?.inputSchema, params.arguments)
    : undefined;
  const detail = mirrored && disagreement(mirrored, caller.headers);
  if (detail) return badHeader(message, detail);
  const passed = await parts.relay.pass(request, {
    isRepeatable: profiles.length > 0 && profiles.every(({ isRepeatable }) => isRepeatable),
    isRead: profiles.length > 0 && profiles.every(({ isRead }) => isRead),
    headers: mirrored && !caller.setsHeaders ? { ...caller.headers, ...mirrored } : caller.headers,
  });
  const { empty } = resultPolicyFor(message, parts.rules);
  const judge = (answer: Ruling['answer']) =>
    passedRefusal(answer) ?? judgeResult(message, answer, profile, empty);
  const ruling = 'ruling' in passed ? passed.ruling : judge(relayed(message, passed.exchange));
  return { ...ruling, warnings: [...admission.warnings, ...(ruling.warnings ?? [])] };
}

/** A server of the stateless revision reports a missing header before it looks at the arguments. */
function missingHeader({ reason }: Ruling, { message, caller }: PendingRequest): Ruling | undefined {
  if (reason !== 'invalid_arguments' || !caller.setsHeaders || !isModern(message)) return undefined;
  const missing = Object.keys(routingHeaders(message)).find((name) => !(name in caller.headers));
  return missing === undefined ? undefined : badHeader(message, `the ${missing} header is missing`);
}

function badHeader({ id }: PendingRequest['message'], detail: string): Ruling {
  const answer = rpcError(id, RPC_CODES.headerMismatch, detail, 400);
  return { decision: 'block', reason: 'malformed_request', detail, answer };
}

/** When the check failed for want of a token or a session, the agent can cure that only if it is told so. */
function withChallenge(
  refused: Ruling,
  { message, caller }: PendingRequest,
  { watch }: SessionParts,
): Ruling {
  const last = watch.failure?.last;
  if (refused.reason !== 'unchecked' || !last || !('exchange' in last)) return refused;
  const answer = relayed(message, last.exchange);
  const isChallenge =
    answer.status === 401 || (answer.status === 403 && answer.headers?.['www-authenticate'] !== undefined);
  return isChallenge || lostSession(caller.headers, answer) ? { ...refused, answer } : refused;
}
