import { messageOf, UnobservableError } from '../common/errors.js';
import { editTokenFile, type Login, readTokenFile, type Tokens } from './token-file.js';
import { loginKey } from './token-path.js';
import { isDue, renewingBearer } from './tokens.js';
import type { Bearer, OAuthContext } from './types.js';

export async function findLogin(path: string, url: string): Promise<Login | undefined> {
  return (await readTokenFile(path)).logins[loginKey(url)];
}

/** The token that `assay login` stored for this very URL, kept fresh. */
export async function storedBearer(path: string, context: OAuthContext): Promise<Bearer | undefined> {
  const login = await findLogin(path, context.url);
  const renew = (old: Tokens) =>
    renewStored(path, old, context).catch((error: unknown) => {
      throw new UnobservableError(`the sign-in could not be renewed (${messageOf(error)}); run assay login`);
    });
  return login && renewingBearer(login.tokens, renew, context);
}

/** A refresh token may be good only once, so it is read, spent and replaced under the file's lock. */
async function renewStored(path: string, old: Tokens, context: OAuthContext): Promise<Tokens> {
  const { refreshTokens } = await import('./oauth/grants.js');
  return editTokenFile(
    path,
    async ({ logins }) => {
      const login = logins[loginKey(context.url)];
      if (!login) throw new UnobservableError('it has been removed');
      const renewedByAnother = login.tokens.accessToken !== old.accessToken && !isDue(login.tokens);
      if (!renewedByAnother) login.tokens = await refreshTokens(login, context);
      return login.tokens;
    },
    context.signal,
  );
}
