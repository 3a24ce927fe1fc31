import { type JsonObject, valueAt } from '../../../json/values.js';
import { hasError, isCall, isId, isSessionLost, type MessageExchange } from '../../mcp/index.js';
import type { HttpHeaders } from '../../net/index.js';
import { type AgentHeaders, SESSION_HEADER } from '../upstream/upstream.js';
import { isModern, paramsOf } from './fields.js';
import { withValue } from './wire-text.js';

/** Outside -32768 to -32000, which JSON-RPC and MCP reserve. */
export const GUARD_ERROR_CODE = -31090;
const FIRST_REVISION_WITHOUT_NULL_ID = '2025-11-25';
const MESSAGE_PREFIX = 'assay proxy: ';

/** What goes back to the agent for one message. */
export interface AgentResponse {
  readonly status: number;
  /** The server's, of which a front passes some on. */
  readonly headers?: HttpHeaders;
  readonly reply?: JsonObject;
  /** A body that is not JSON-RPC, such as that of a 401. */
  readonly text?: string;
}

export const ACCEPTED: AgentResponse = { status: 202 };

/** The server's answer, under the agent's own id. */
export function relayed(request: JsonObject, { head, reply, text }: MessageExchange): AgentResponse {
  const status = head === undefined || (reply && head.status === 202) ? 200 : head.status;
  return { status, headers: head?.headers, reply: reply && addressedTo(request, reply), text };
}

export function rpcError(id: unknown, code: number, message: string, status = 200): AgentResponse {
  const error = { code, message: MESSAGE_PREFIX + message };
  return { status, reply: { jsonrpc: '2.0', ...(isId(id) && { id }), error } };
}

/** An error that answers no known request has no `id` from 2025-11-25 on. Earlier revisions follow JSON-RPC's `null`. */
export function forRevision(reply: JsonObject, revision: string | undefined): JsonObject {
  const wantsNull = revision !== undefined && revision < FIRST_REVISION_WITHOUT_NULL_ID;
  return wantsNull && !('id' in reply) ? { ...reply, id: null } : reply;
}

/** A failure in the form that reaches the model: for a tool call that is a result, not a protocol error. */
export function explicitError(request: JsonObject, message: string, status = 200): AgentResponse {
  if (request.method !== 'tools/call') return rpcError(request.id, GUARD_ERROR_CODE, message, status);
  // A caller that asked for a task can read only a task, or an error.
  if (paramsOf(request).task !== undefined) return rpcError(request.id, GUARD_ERROR_CODE, message);
  const result = {
    ...(isModern(request) && { resultType: 'complete' }),
    content: [{ type: 'text', text: MESSAGE_PREFIX + message }],
    isError: true,
  };
  return { status: 200, reply: { jsonrpc: '2.0', id: request.id, result } };
}

/** The reply in an answer, or one made from its status for a channel that has no statuses. */
export function replyIn(request: unknown, { reply, status }: AgentResponse): JsonObject | undefined {
  if (reply || !isCall(request) || !isId(request.id) || status < 400) return reply;
  const hint = status === 401 || status === 403 ? '; sign in with `assay login URL`, or give --header' : '';
  return rpcError(request.id, GUARD_ERROR_CODE, `the server answered HTTP ${status}${hint}`).reply;
}

function addressedTo({ id }: JsonObject, reply: JsonObject): JsonObject {
  // With both keys, a client might read the one that the guard did not.
  const unread = hasError(reply) ? 'result' : 'error';
  const plain = unread in reply ? withValue(reply, [unread], undefined) : reply;
  return plain.id === id || !isId(id) ? plain : withValue(plain, ['id'], id);
}

/** Whether an answer says that the server no longer knows the session. */
export function lostSession(headers: AgentHeaders, { status, reply }: AgentResponse): boolean {
  return headers[SESSION_HEADER] !== undefined && isSessionLost(status, valueAt(reply, '/error/code'));
}
