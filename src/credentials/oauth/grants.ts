import {
  ClientCredentialsProvider,
  fetchToken,
  type OAuthTokens,
  refreshAuthorization,
  selectClientAuthMethod,
} from '@modelcontextprotocol/client';
import { UnobservableError } from '../../common/errors.js';
import { isLoopbackHost } from '../../net/index.js';
import type { Login, Tokens } from '../token-file.js';
import { renewingBearer, splitScopes } from '../tokens.js';
import type { Bearer, OAuthClient, OAuthContext } from '../types.js';
import { type Discovery, discover } from './discover.js';
import { withBoundSecret } from './issuer-binding.js';
import { oauthStep } from './oauth-step.js';

/** A token is renewed this long before it expires, or halfway through a shorter life. */
const MARGIN_SECONDS = 30;
const LONGEST_LIFE_SECONDS = 10 * 365 * 86_400;
const HEADER_TOKEN = /^[\x21-\x7E]+$/;

export async function refreshTokens(login: Login, context: OAuthContext): Promise<Tokens> {
  const { authority, client, resource, guard } = login;
  const { refreshToken, scopes } = login.tokens;
  if (refreshToken === undefined) throw new UnobservableError(`${authority.issuer} gave no refresh token`);
  const step = {
    goal: `refresh at ${authority.issuer}`,
    secrets: [refreshToken, ...secretsOfClient(client)],
  };
  return oauthStep(step, { ...context, ...guard }, async ({ fetch: fetchFn }) => {
    const request = { metadata: authority, clientInformation: client, refreshToken, resource, fetchFn };
    return toTokens(await refreshAuthorization(authority.issuer, request), scopes.join(' '));
  });
}

function clientTokens(
  { clientId, clientSecret, scope: asked }: OAuthClient,
  { authority, resource, scope: suggested }: Discovery,
  context: OAuthContext,
): Promise<Tokens> {
  const scope = asked ?? suggested;
  const secrets = secretsOfClient({ client_id: clientId, client_secret: clientSecret });
  return oauthStep(
    { goal: `get a token from ${authority.issuer}`, secrets },
    context,
    async ({ fetch: fetchFn }) => {
      const provider = new ClientCredentialsProvider({
        clientId,
        clientSecret,
        expectedIssuer: authority.issuer,
      });
      const request = { metadata: authority, resource, scope, fetchFn };
      return toTokens(await fetchToken(provider, authority.issuer, request), scope);
    },
  );
}

/** The secret, and its form under Basic authentication. */
export function secretsOfClient({ client_id, client_secret }: Login['client']): string[] {
  return client_secret
    ? [client_secret, Buffer.from(`${client_id}:${client_secret}`).toString('base64')]
    : [];
}

/** An issuer that names no scope has granted what was asked. */
export function toTokens(reply: OAuthTokens, askedScope: string | undefined): Tokens {
  if (!HEADER_TOKEN.test(reply.access_token)) throw new Error('the token cannot be sent in a header');
  const life = Math.min(reply.expires_in ?? 0, LONGEST_LIFE_SECONDS);
  const useFor = Math.max(life - MARGIN_SECONDS, life / 2);
  return {
    accessToken: reply.access_token,
    refreshToken: reply.refresh_token,
    renewAt: life > 0 ? new Date(Date.now() + useFor * 1000).toISOString() : undefined,
    scopes: splitScopes(reply.scope ?? askedScope),
  };
}

/** The client-credentials grant. The issuer is found once, and its tokens are kept in memory alone. */
export async function clientBearer(client: OAuthClient, context: OAuthContext): Promise<Bearer> {
  const discovery = await discover(context);
  const fetchTokens = () => clientTokens(client, discovery, context);
  const binding = { secret: client.clientSecret, issuer: discovery.authority.issuer };
  return renewingBearer(await withBoundSecret(binding, context, fetchTokens), fetchTokens, context);
}

/** Asks the issuer to end a sign-in (RFC 7009). False when it offers no way to. */
export async function revoke(login: Login, context: OAuthContext): Promise<boolean> {
  const { authority, client, tokens, guard } = login;
  const endpoint = URL.parse(authority.revocation_endpoint ?? '');
  if (!endpoint || (endpoint.protocol !== 'https:' && !isLoopbackHost(endpoint.hostname))) return false;
  const token = tokens.refreshToken ?? tokens.accessToken;
  const step = {
    goal: `revoke the token at ${authority.issuer}`,
    secrets: [token, ...secretsOfClient(client)],
  };
  return oauthStep(step, { ...context, ...guard }, async (http) => {
    const response = await http.fetch(endpoint, revocationRequest(login, token));
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return true;
  });
}

function revocationRequest({ authority, client }: Login, token: string): RequestInit {
  const { client_id, client_secret = '' } = client;
  const method = selectClientAuthMethod(client, authority.token_endpoint_auth_methods_supported ?? []);
  if (method === 'client_secret_basic') {
    const authorization = `Basic ${Buffer.from(`${client_id}:${client_secret}`).toString('base64')}`;
    return { method: 'POST', headers: { authorization }, body: new URLSearchParams({ token }) };
  }
  const secret = method === 'client_secret_post' && { client_secret };
  return { method: 'POST', body: new URLSearchParams({ token, client_id, ...secret }) };
}
