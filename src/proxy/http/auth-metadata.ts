import { MEBIBYTE } from '../../net/index.js';
import { MCP_PATH } from '../limits.js';
import type { Answer } from '../messages/answer.js';
import type { SessionSource } from '../session/session-source.js';

const DOCUMENT = new RegExp(
  `^(/\\.well-known/(?:oauth-protected-resource|oauth-authorization-server|openid-configuration))(${MCP_PATH})?$`,
);
const NOT_FOUND: Answer = { status: 404, text: `MCP is served at ${MCP_PATH}` };

/** Relays the documents that a challenged client looks for at the server's origin. Any other path is not found. */
export async function authMetadata(
  path: string,
  { settings: { target }, http }: SessionSource,
): Promise<Answer> {
  const [, document, ofEndpoint] = DOCUMENT.exec(path) ?? [];
  if (document === undefined || target.kind !== 'http') return NOT_FOUND;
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
