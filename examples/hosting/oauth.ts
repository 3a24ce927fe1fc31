import { createHash, randomUUID } from 'node:crypto';
import type { App } from '../example.js';

const RESOURCE_METADATA = '/.well-known/oauth-protected-resource/mcp';
const LOOPBACK_URL = /^http:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?\//;

/** Puts `/mcp` behind OAuth with PKCE. The authorization server has no accounts: it signs anybody in. */
export function requireOAuth(app: App, origin: string, scope: string): void {
  const challenges = new Map<string, string>();
  const tokens = new Set<string>();
  publishMetadata(app, origin, scope);

  app.post('/register', async (context) =>
    context.json({ ...(await context.req.json()), client_id: randomUUID() }, 201),
  );

  app.get('/authorize', (context) => {
    const { redirect_uri: callback = '', code_challenge: challenge, state } = context.req.query();
    if (!challenge || !LOOPBACK_URL.test(callback)) return context.json({ error: 'invalid_request' }, 400);
    const code = randomUUID();
    challenges.set(code, challenge);
    const url = new URL(callback);
    url.searchParams.set('code', code);
    if (state !== undefined) url.searchParams.set('state', state);
    return context.redirect(url);
  });

  app.post('/token', async (context) => {
    const { code, code_verifier: verifier } = await context.req.parseBody();
    const challenge = challenges.get(String(code));
    challenges.delete(String(code));
    if (challenge !== createHash('sha256').update(String(verifier)).digest('base64url')) {
      return context.json({ error: 'invalid_grant' }, 400);
    }
    const token = randomUUID();
    tokens.add(`Bearer ${token}`);
    return context.json({ access_token: token, token_type: 'Bearer', scope });
  });

  app.use('/mcp', async (context, next) => {
    if (tokens.has(context.req.header('authorization') ?? '')) return next();
    context.header(
      'www-authenticate',
      `Bearer resource_metadata="${origin}${RESOURCE_METADATA}", scope="${scope}"`,
    );
    return context.json({ error: 'invalid_token', error_description: 'Sign in first.' }, 401);
  });
}

function publishMetadata(app: App, origin: string, scope: string): void {
  app.get(RESOURCE_METADATA, (context) =>
    context.json({ resource: `${origin}/mcp`, authorization_servers: [origin], scopes_supported: [scope] }),
  );
  app.get('/.well-known/oauth-authorization-server', (context) =>
    context.json({
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      scopes_supported: [scope],
      response_types_supported: ['code'],
      grant_types_supported: ['authorization_code'],
      token_endpoint_auth_methods_supported: ['none'],
      code_challenge_methods_supported: ['S256'],
    }),
  );
}
