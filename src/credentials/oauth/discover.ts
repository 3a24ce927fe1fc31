import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  type OAuthProtectedResourceMetadata,
} from '@modelcontextprotocol/client';
import { InputError } from '../../common/errors.js';
import { type Challenge, ConnectError, connect } from '../../mcp/index.js';
import { type Http, NetError } from '../../net/index.js';
import type { OAuthContext } from '../types.js';
import { oauthStep } from './oauth-step.js';

/** Who issues tokens for a server, and for what. */
export interface Discovery {
  readonly authority: AuthorizationServerMetadata;
  /** The audience to ask for (RFC 8707). */
  readonly resource: string;
  /** What the server asks for. */
  readonly scope: string | undefined;
  /** The server publishes no metadata, and the endpoints are the defaults of revision 2025-03-26. */
  readonly isAssumed?: boolean;
}

/** Asks the server who its issuer is. If `context.issuer` is set, only that one is accepted. */
export function discover(context: OAuthContext, { mayAssume = false } = {}): Promise<Discovery> {
  const { url } = context;
  const { origin, pathname } = new URL(url);
  return oauthStep({ goal: `find the authorization server of ${origin}` }, context, async (http) => {
    const asked = await readChallenge(context, http);
    const challenge = asked?.parameters ?? {};
    const described = await readResourceMetadata(url, challenge.resource_metadata, http);
    const resource = described?.resource ?? `${origin}${pathname}`;
    // Otherwise a server could have us fetch, and hand it, a token that is meant for another.
    if (!checkResourceAllowed({ requestedResource: url, configuredResource: resource })) {
      throw new Error(`its metadata describes another resource, ${resource}`);
    }
    const issuer = chooseIssuer(described?.authorization_servers ?? [], context.issuer) ?? `${origin}/`;
    const authority = await discoverAuthorizationServerMetadata(issuer, { fetchFn: http.fetch });
    if (!authority && mayAssume && asked?.scheme === 'bearer' && !described && context.issuer === undefined)
      return { authority: defaultAuthority(origin), resource, scope: challenge.scope, isAssumed: true };
    if (!authority) {
      const advice = asked ? '; a key goes in --header instead' : ', and the server asked for no sign-in';
      throw new Error(`${issuer} publishes no OAuth metadata${advice}`);
    }
    return { authority, resource, scope: challenge.scope ?? described?.scopes_supported?.join(' ') };
  });
}

/** Revision 2025-03-26 sets these paths for a server without metadata, and requires PKCE of it. */
function defaultAuthority(origin: string): AuthorizationServerMetadata {
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    response_types_supported: ['code'],
    code_challenge_methods_supported: ['S256'],
  };
}

export function isSameIssuer(one: string, other: string): boolean {
  return one.replace(/\/$/, '') === other.replace(/\/$/, '');
}

function chooseIssuer(named: readonly string[], typed: string | undefined): string | undefined {
  if (typed === undefined) return named[0];
  const match = named.length === 0 ? typed : named.find((issuer) => isSameIssuer(issuer, typed));
  if (match !== undefined) return match;
  throw new InputError(`the server names the issuer ${named.join(' and ')}, not ${typed}`);
}

/** The server's challenge to a client without a token. Some servers send it only after the handshake. */
async function readChallenge({ url, signal }: OAuthContext, http: Http): Promise<Challenge | null> {
  try {
    const client = await connect({ kind: 'http', url }, { http, signal });
    await client.list('tools');
    await client.close();
    return client.challenge();
  } catch (error) {
    if (error instanceof ConnectError && error.answer !== null) return error.challenge;
    throw error;
  }
}

/** Servers of 2025-03-26 have none, and are their own issuers. */
async function readResourceMetadata(
  url: string,
  resourceMetadataUrl: string | undefined,
  http: Http,
): Promise<OAuthProtectedResourceMetadata | undefined> {
  try {
    return await discoverOAuthProtectedResourceMetadata(url, { resourceMetadataUrl }, http.fetch);
  } catch (error) {
    if (error instanceof NetError || resourceMetadataUrl !== undefined) throw error;
    return undefined;
  }
}
