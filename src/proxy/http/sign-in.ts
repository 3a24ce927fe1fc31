import { isObject } from '../../../json/values.js';
import { MEBIBYTE } from '../../common/units.js';
import { isCall, isId } from '../../mcp/index.js';
import { MCP_PATH } from '../limits.js';
import { type AgentResponse, explicitError, GUARD_ERROR_CODE, rpcError } from '../messages/answer.js';
import type { SessionSource } from '../session/session-source.js';
import type { AgentHeaders } from '../upstream/upstream.js';

const RESOURCE_DOCUMENT = '/.well-known/oauth-protected-resource';
const DOCUMENT = new RegExp(
  `^(/\\.well-known/(?:oauth-protected-resource|oauth-authorization-server|openid-configuration))(${MCP_PATH})?$`,
);
const NOT_FOUND: AgentResponse = { status: 404, text: `MCP is served at ${MCP_PATH}` };

/**
 * Replaces an OAuth challenge with an error that names `assay login`. The challenge names the server's URL as the
 * resource, which a client that dialled the proxy rejects. Naming the proxy instead would get a token for the
 * wrong audience. An agent that sent its own token is still challenged, so that it can renew it.
 */
export async function withLoginAdvice(
  answer: AgentResponse,
  request: unknown,
  headers: AgentHeaders,
  source: SessionSource,
): Promise<AgentResponse> {
  const { status } = answer;
  const { target } = source.settings;
  if ((status !== 401 && status !== 403) || target.kind !== 'http' || 'authorization' in headers)
    return answer;
  if (!(await namesResource(answer, source))) return answer;

  // A query may hold a key, which the agent must not see.
  const { origin, pathname, search } = new URL(target.url);
  const command = `assay login ${search === '' ? origin + pathname : 'URL'}`;
  const need = status === 401 ? 'a sign-in' : 'a sign-in with more scopes (--scope)';
  const words = `the server answered HTTP ${status} and needs ${need}. Run \`${command}\`, then try again.`;
  // Status 401 would start the client's own sign-in, and hide these words.
  return isObject(request) && isCall(request) && isId(request.id)
    ? explicitError(request, words)
    : rpcError(undefined, GUARD_ERROR_CODE, words, 403);
}

async function namesResource({ status, headers }: AgentResponse, source: SessionSource): Promise<boolean> {
  if (/\bresource_metadata\s*=|\binsufficient_scope\b/i.test(headers?.['www-authenticate'] ?? ''))
    return true;
  if (status !== 401) return false;
  for (const path of [RESOURCE_DOCUMENT + MCP_PATH, RESOURCE_DOCUMENT]) {
    if ((await authMetadata(path, source)).text?.includes('"resource"')) return true;
  }
  return false;
}

/** Relays the documents that a challenged client looks for at the server's origin. Any other path is not found. */
export async function authMetadata(
  path: string,
  { settings: { target }, http, gate }: SessionSource,
): Promise<AgentResponse> {
  const [, document, ofEndpoint] = DOCUMENT.exec(path) ?? [];
  if (document === undefined || target.kind !== 'http' || gate.isShut()) return NOT_FOUND;
  const { origin, pathname } = new URL(target.url);
  const url = origin + document + (ofEndpoint ? pathname.replace(/\/$/, '') : '');
  try {
    const response = await http.request(url, { credentials: target.credentials, maxBytes: MEBIBYTE });
    const text = await response.text();
    return response.status === 200
      ? { status: 200, headers: { 'content-type': 'application/json' }, text }
      : NOT_FOUND;
  } catch {
    return { status: 502 };
  }
}
