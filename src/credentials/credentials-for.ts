import { existsSync, statSync } from 'node:fs';
import { InputError, messageOf } from '../common/errors.js';
import type { Credentials, Environment } from '../net/index.js';
import { readTlsFiles } from './tls-files.js';
import { tokenPath } from './token-path.js';
import { splitScopes } from './tokens.js';
import type { Bearer, CredentialOptions, CredentialSpec, OAuthContext } from './types.js';

/**
 * All that may be sent to `url`'s origin; `undefined` when there is nothing. An `Authorization` header or an
 * OAuth client takes the place of the token that `assay login` stored.
 */
export async function credentialsFor(
  url: string,
  spec: CredentialSpec,
  env: Environment,
  options: CredentialOptions = {},
): Promise<Credentials | undefined> {
  const credentials = await fixedCredentials(url, spec, env);
  const bearer = await bearerFor(spec, { ...options, url, env, credentials });
  if (bearer) return { ...credentials, bearer };
  return credentials.headers || credentials.cert || credentials.ca ? credentials : undefined;
}

/** For a process that runs for long: credentials that also take up a sign-in made after it started. */
export function withLaterLogin(
  url: string,
  credentials: Credentials | undefined,
  env: Environment,
  options: CredentialOptions = {},
): Credentials | undefined {
  const path = tokenPath(env);
  if (path === undefined || credentials?.bearer || hasAuthorization({ headers: credentials?.headers }))
    return credentials;
  const fixed = credentials ?? { origin: new URL(url).origin };
  let stored: Bearer | undefined;
  let reading: Promise<void> | undefined;
  let readVersion: number | undefined;
  const readIfChanged = async () => {
    const version = existsSync(path) ? statSync(path).mtimeMs : undefined;
    if (version === readVersion) return;
    readVersion = version;
    stored = await bearerFor({}, { ...options, url, env, credentials: fixed });
  };
  const bearer = async (rejected?: string) => {
    if (!stored) {
      reading ??= readIfChanged()
        .catch((error: unknown) => options.onProblem?.(messageOf(error)))
        .finally(() => {
          reading = undefined;
        });
      await reading;
    }
    return stored?.(rejected);
  };
  return { ...fixed, bearer };
}

/** The scopes of the token that `credentialsFor` would use, sorted: a client's as asked, a sign-in's as granted. */
export async function scopesFor(url: string, spec: CredentialSpec, env: Environment): Promise<string[]> {
  if (spec.oauth) return splitScopes(spec.oauth.scope);
  const path = storeToUse(spec, env);
  if (path === undefined) return [];
  const { findLogin } = await import('./stored-login.js');
  return (await findLogin(path, url))?.tokens.scopes ?? [];
}

/** Headers and certificates, without a token. */
export async function fixedCredentials(
  url: string,
  spec: CredentialSpec,
  env: Environment,
): Promise<Credentials> {
  const { origin, protocol } = new URL(url);
  const { headers = {} } = spec;
  if (protocol !== 'https:' && (spec.cert ?? spec.ca) !== undefined) {
    throw new InputError(`a client certificate or CA file needs an https URL, not ${origin}`);
  }
  return { origin, ...(Object.keys(headers).length > 0 && { headers }), ...(await readTlsFiles(spec, env)) };
}

// The modules that read tokens and speak OAuth are slow to load, and most runs need neither.
async function bearerFor(spec: CredentialSpec, context: OAuthContext): Promise<Bearer | undefined> {
  if (spec.oauth) {
    if (hasAuthorization(spec)) throw new InputError('give an Authorization header or a client id, not both');
    const { clientBearer } = await import('./oauth/grants.js');
    return clientBearer(spec.oauth, { ...context, issuer: spec.oauth.issuer });
  }
  const path = storeToUse(spec, context.env);
  if (path === undefined) return undefined;
  const { storedBearer } = await import('./stored-login.js');
  return storedBearer(path, context);
}

function storeToUse(spec: CredentialSpec, env: Environment): string | undefined {
  const path = tokenPath(env);
  return path !== undefined && !hasAuthorization(spec) && existsSync(path) ? path : undefined;
}

function hasAuthorization({ headers = {} }: CredentialSpec): boolean {
  return Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');
}
