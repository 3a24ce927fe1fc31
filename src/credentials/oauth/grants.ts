import {
  ClientCredentialsProvider,
  fetchToken,
  type OAuthTokens,
  refreshAuthorization,
} from '@modelcontextprotocol/client';
import { UnobservableError } from '../../common/errors.js';
import { splitScopes } from '../split-scopes.js';
import type { Login, Tokens } from '../token-file.js';
import type { OAuthClient, OAuthContext } from '../types.js';
import type { Discovery } from './discover.js';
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

export function clientTokens(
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
