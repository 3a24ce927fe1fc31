import { randomBytes } from 'node:crypto';
import {
  exchangeAuthorization,
  registerClient,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import { InputError, messageOf, UnobservableError } from '../../common/errors.js';
import { Deadline, isLoopbackHost } from '../../net/index.js';
import type { Login, Tokens } from '../token-file.js';
import type { OAuthContext } from '../types.js';
import { type Callback, listenForCallback } from './callback.js';
import { type Discovery, discover } from './discover.js';
import { secretsOfClient, toTokens } from './grants.js';
import { withBoundSecret } from './issuer-binding.js';
import { oauthStep } from './oauth-step.js';

export interface SignInOptions {
  /** A client that the issuer already knows. Without one, a client is registered. */
  readonly clientId?: string;
  readonly clientSecret?: string;
  readonly scope?: string;
  /** Default: any that is free. */
  readonly callbackPort?: number;
  /** How long the user has to finish in the browser. */
  readonly timeoutMs: number;
  /** Gets the user to the issuer's page. */
  readonly visit: (page: URL) => void | Promise<void>;
}

/** What the steps of one sign-in share. */
interface Attempt extends Discovery {
  readonly client: Login['client'];
  readonly state: string;
  readonly callback: Callback;
}

/** The authorization-code grant, with PKCE. */
export async function signIn(options: SignInOptions, context: OAuthContext): Promise<Login> {
  const found = await discover(context, { mayAssume: true });
  assertFitForBrowser(found);
  const discovery = { ...found, scope: options.scope ?? withOfflineAccess(found) };
  const state = randomBytes(32).toString('base64url');
  const callback = await listenForCallback(state, options.callbackPort);
  try {
    const { clientId, clientSecret } = options;
    const client =
      clientId === undefined
        ? await register(discovery, callback, context)
        : { client_id: clientId, client_secret: clientSecret };
    const { authority, resource } = discovery;
    const tokens = await withBoundSecret({ secret: clientSecret, issuer: authority.issuer }, context, () =>
      authorize({ ...discovery, client, state, callback }, options, context),
    );
    const guard = { allowPrivate: context.allowPrivate, issuer: context.issuer };
    return { authority, resource, client, guard, tokens };
  } finally {
    callback.close();
  }
}

function assertFitForBrowser({ authority }: Discovery): void {
  if (!authority.code_challenge_methods_supported?.includes('S256')) {
    throw new UnobservableError(`${authority.issuer} does not offer PKCE with S256, which MCP requires`);
  }
  const { protocol, hostname } = new URL(authority.authorization_endpoint);
  if (protocol !== 'https:' && !(protocol === 'http:' && isLoopbackHost(hostname))) {
    throw new UnobservableError(`the sign-in page of ${authority.issuer} is not at an https URL`);
  }
}

/** OpenID providers give a refresh token only to those who ask for this scope. */
function withOfflineAccess({ scope, authority }: Discovery): string | undefined {
  const isWanted =
    authority.scopes_supported?.includes('offline_access') && !scope?.includes('offline_access');
  return scope && isWanted ? `${scope} offline_access` : scope;
}

async function register(
  { authority, scope, isAssumed }: Discovery,
  callback: Callback,
  context: OAuthContext,
): Promise<Login['client']> {
  if (!authority.registration_endpoint) {
    throw new InputError(`${authority.issuer} registers no clients by itself; give --client-id`);
  }
  const clientMetadata = {
    client_name: 'mcp-assay',
    application_type: 'native',
    redirect_uris: [callback.url],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: 'none',
  };
  return oauthStep({ goal: `register with ${authority.issuer}` }, context, ({ fetch: fetchFn }) =>
    registerClient(authority.issuer, { metadata: authority, clientMetadata, scope, fetchFn }),
  ).catch((error: unknown) => {
    if (!isAssumed || context.signal?.aborted) throw error;
    throw new UnobservableError(
      `${authority.issuer} publishes no OAuth metadata; a key goes in --header instead (${messageOf(error)})`,
    );
  });
}

async function authorize(attempt: Attempt, options: SignInOptions, context: OAuthContext): Promise<Tokens> {
  const { authority, resource, scope, client, state, callback } = attempt;
  const goal = `sign in at ${authority.issuer}`;
  const common = { metadata: authority, clientInformation: client, resource };
  const { authorizationUrl, codeVerifier } = await oauthStep({ goal }, context, () =>
    startAuthorization(authority.issuer, { ...common, redirectUrl: callback.url, scope, state }),
  );
  await options.visit(authorizationUrl);
  const answer = await waitFor(callback, options.timeoutMs, context.signal);
  const secrets = [answer.get('code') ?? '', codeVerifier, ...secretsOfClient(client)];
  return oauthStep({ goal, secrets }, context, async ({ fetch: fetchFn }) => {
    const grant = { ...readAnswer(answer, attempt), codeVerifier, redirectUri: callback.url };
    return toTokens(await exchangeAuthorization(authority.issuer, { ...common, ...grant, fetchFn }), scope);
  });
}

async function waitFor(
  { answer }: Callback,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<URLSearchParams> {
  const deadline = new Deadline(timeoutMs, [signal]);
  try {
    return await deadline.race(answer);
  } catch {
    if (signal?.aborted) throw new UnobservableError('interrupted before the sign-in was over');
    throw new UnobservableError(`the browser did not come back within ${timeoutMs / 1000} s`);
  } finally {
    deadline.end();
  }
}

/** `iss` comes first: even an error may be another issuer's (RFC 9207). */
function readAnswer(answer: URLSearchParams, { authority }: Discovery) {
  const iss = answer.get('iss') ?? undefined;
  const issParameterSupported = authority.authorization_response_iss_parameter_supported === true;
  validateAuthorizationResponseIssuer({ iss, expectedIssuer: authority.issuer, issParameterSupported });
  const authorizationCode = answer.get('code');
  if (authorizationCode && !answer.has('error')) return { authorizationCode, iss };
  const words = [answer.get('error') ?? 'no code came back', answer.get('error_description')];
  throw new Error(words.filter(Boolean).join(': '));
}
