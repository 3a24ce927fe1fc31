import { createHash, randomUUID } from 'node:crypto';
import { mockServer } from './mock-server.js';

export const CI_CLIENT = { id: 'nightly', secret: 'ci-secret-7f3a9c1d5e' };

/**
 * A strict OAuth issuer on loopback, closed when the test ends. It demands PKCE and a resource, and a code or a
 * refresh token is good once. `life` is a token's, in seconds; `metadata` is merged over good defaults;
 * `callback` over what the browser brings back; `intercept` is the mock server's.
 */
export async function authorizationServer({
  life = 3600,
  metadata = {},
  callback = {},
  intercept = undefined,
} = {}) {
  const [redirects, codes, accessTokens, refreshTokens] = [new Map(), new Map(), new Map(), new Map()];
  const secrets = [CI_CLIENT.secret];
  const grants = [];
  const mint = (store, value) => {
    secrets.push(randomUUID());
    store.set(secrets.at(-1), value);
    return secrets.at(-1);
  };
  const spend = (store, key) => {
    const value = store.get(key);
    store.delete(key);
    return value;
  };

  function register({ message, send }) {
    const client_id = randomUUID();
    redirects.set(client_id, message.redirect_uris);
    send(201, { ...message, client_id });
  }

  function authorize({ url, origin, send }) {
    const asked = Object.fromEntries(new URL(url, origin).searchParams);
    const isKnown =
      asked.client_id === CI_CLIENT.id || redirects.get(asked.client_id)?.includes(asked.redirect_uri);
    if (!isKnown || asked.code_challenge_method !== 'S256') return send(400, 'Bad request');
    const answer = new URLSearchParams({
      code: mint(codes, asked),
      state: asked.state,
      iss: origin,
      ...callback,
    });
    send(302, '', { location: `${asked.redirect_uri}?${answer}` });
  }

  const GRANTS = {
    authorization_code(form) {
      const asked = spend(codes, form.code);
      const challenge = createHash('sha256').update(form.code_verifier).digest('base64url');
      return asked?.code_challenge === challenge && asked.redirect_uri === form.redirect_uri && asked;
    },
    refresh_token: (form) => spend(refreshTokens, form.refresh_token),
    client_credentials: (form) => form.client_id === CI_CLIENT.id && form,
  };

  function token({ body, headers, send }) {
    const form = { ...Object.fromEntries(new URLSearchParams(body)), ...basicClient(headers) };
    if (form.client_id === CI_CLIENT.id && form.client_secret !== CI_CLIENT.secret) {
      return send(401, { error: 'invalid_client', error_description: `wrong secret ${form.client_secret}` });
    }
    const grant = GRANTS[form.grant_type](form);
    if (!grant || grant.client_id !== form.client_id || grant.resource !== form.resource) {
      return send(400, { error: 'invalid_grant', error_description: `refused ${body}` });
    }
    grants.push(form.grant_type);
    send(200, {
      access_token: mint(accessTokens, grant),
      refresh_token: form.grant_type === 'client_credentials' ? undefined : mint(refreshTokens, grant),
      token_type: 'Bearer',
      expires_in: life,
      scope: grant.scope,
    });
  }

  const server = await mockServer({
    intercept,
    routes: {
      '/.well-known/oauth-authorization-server': ({ origin, send }) =>
        send(200, { ...metadataOf(origin), ...metadata }),
      '/register': register,
      '/authorize': authorize,
      '/token': token,
      '/revoke': ({ body, send }) =>
        send(refreshTokens.delete(new URLSearchParams(body).get('token')) ? 200 : 400),
    },
  });
  /** The tokens that are good now, each with what was asked for it; every secret so far; each grant's type. */
  return { ...server, accessTokens, refreshTokens, secrets, grants };
}

/** A mock MCP server that lets in only those tokens that `issuer` gave for it. */
export function gatedServer(issuer, { resourceMetadata = {}, ...options } = {}) {
  return mockServer({
    ...options,
    routes: {
      '/.well-known/oauth-protected-resource/mcp': ({ origin, send }) =>
        send(200, { resource: `${origin}/mcp`, authorization_servers: [issuer.origin], ...resourceMetadata }),
    },
    intercept({ path, origin, headers, send }) {
      const grant = issuer.accessTokens.get(headers.authorization?.replace('Bearer ', ''));
      if (path !== '/mcp' || grant?.resource === `${origin}/mcp`) return false;
      const metadata = `${origin}/.well-known/oauth-protected-resource/mcp`;
      return send(401, '', { 'www-authenticate': `Bearer resource_metadata="${metadata}", scope="read"` });
    },
  });
}

function metadataOf(origin) {
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    revocation_endpoint: `${origin}/revoke`,
    response_types_supported: ['code'],
    code_challenge_methods_supported: ['S256'],
    authorization_response_iss_parameter_supported: true,
  };
}

function basicClient({ authorization }) {
  if (!authorization?.startsWith('Basic ')) return {};
  const [client_id, client_secret] = atob(authorization.slice(6)).split(':').map(decodeURIComponent);
  return { client_id, client_secret };
}
