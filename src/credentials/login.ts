import { existsSync } from 'node:fs';
import { InputError, messageOf } from '../common/errors.js';
import type { Environment } from '../net/index.js';
import { fixedCredentials } from './credentials-for.js';
import { revoke } from './oauth/grants.js';
import { type SignInOptions, signIn } from './oauth/sign-in.js';
import { editTokenFile, loginSchema } from './token-file.js';
import { loginKey, tokenPath } from './token-path.js';
import type { CredentialOptions, CredentialSpec, OAuthContext } from './types.js';

export interface AccountOptions extends CredentialOptions, Omit<CredentialSpec, 'oauth'> {
  readonly env: Environment;
  /** The only authorization server to use. */
  readonly issuer?: string;
}

/** Holds no secret. */
export interface SignedIn {
  readonly issuer: string;
  readonly scopes: readonly string[];
  readonly renewable: boolean;
  readonly file: string;
}

export interface SignedOut {
  /** Whether there was a sign-in to remove. */
  readonly removed: boolean;
  /** Whether the issuer ended it too. */
  readonly revoked: boolean;
}

/** Signs in to a server through the browser, and stores the tokens for `credentialsFor`. */
export async function login(url: string, options: AccountOptions & SignInOptions): Promise<SignedIn> {
  const file = tokenPath(options.env);
  if (file === undefined)
    throw new InputError('there is no home folder to keep tokens in; set ASSAY_CONFIG_DIR');
  const context = await contextOf(url, options);
  // Check that the file can be read and written before opening the browser.
  await editTokenFile(file, () => undefined, options.signal);
  // Parsing drops the fields that a renewal has no use for.
  const signedIn = loginSchema.parse(await signIn(options, context));
  await editTokenFile(file, ({ logins }) => Object.assign(logins, { [loginKey(url)]: signedIn }));
  const { scopes, refreshToken } = signedIn.tokens;
  return { issuer: signedIn.authority.issuer, scopes, renewable: refreshToken !== undefined, file };
}

/** Forgets a server's sign-in, whether or not its issuer can be told. */
export async function logout(url: string, options: AccountOptions): Promise<SignedOut> {
  const file = tokenPath(options.env);
  if (file === undefined || !existsSync(file)) return { removed: false, revoked: false };
  const context = await contextOf(url, options);
  const removed = await editTokenFile(file, ({ logins }) => {
    const stored = logins[loginKey(url)];
    delete logins[loginKey(url)];
    return stored;
  });
  if (!removed) return { removed: false, revoked: false };
  try {
    return { removed: true, revoked: await revoke(removed, context) };
  } catch (error) {
    options.onProblem?.(messageOf(error));
    return { removed: true, revoked: false };
  }
}

async function contextOf(url: string, options: AccountOptions): Promise<OAuthContext> {
  return { ...options, url, credentials: await fixedCredentials(url, options, options.env) };
}
