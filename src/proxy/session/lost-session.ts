import { isObject, type JsonObject } from '../../../json/values.js';
import { RPC_CODES } from '../../mcp/index.js';
import type { Answer } from '../messages/answer.js';
import { type AgentHeaders, SESSION_HEADER } from '../upstream/upstream.js';

/** Whether an answer says that the server no longer knows the session. An unknown method may also get a 404. */
export function lostSession(headers: AgentHeaders, { status, reply }: Answer): boolean {
  const error: JsonObject = isObject(reply?.error) ? reply.error : {};
  return status === 404 && headers[SESSION_HEADER] !== undefined && error.code !== RPC_CODES.methodNotFound;
}
