import { selectClientAuthMethod } from '@modelcontextprotocol/client';
import { isLoopbackHost } from '../../net/index.js';
import type { Login } from '../token-file.js';
import type { OAuthContext } from '../types.js';
import { secretsOfClient } from './grants.js';
import { oauthStep } from './oauth-step.js';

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
