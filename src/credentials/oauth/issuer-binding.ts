import { digestText } from '../../../scoring/digest.js';
import { InputError } from '../../common/errors.js';
import { editTokenFile, readTokenFile } from '../token-file.js';
import { tokenPath } from '../token-path.js';
import type { OAuthContext } from '../types.js';
import { isSameIssuer } from './discover.js';

/**
 * Lets `send` give a client secret to `issuer`, unless another issuer has accepted it before. The server
 * names its issuer, so one that was taken over could otherwise collect the secret.
 */
export async function withBoundSecret<Result>(
  { secret, issuer }: { readonly secret: string | undefined; readonly issuer: string },
  context: OAuthContext,
  send: () => Promise<Result>,
): Promise<Result> {
  const path = tokenPath(context.env);
  if (secret === undefined || path === undefined) return send();
  const digest = digestText(secret);
  const bound = (await readTokenFile(path)).issuers[digest];
  if (bound !== undefined && isSameIssuer(bound, issuer)) return send();
  if (bound !== undefined && context.issuer === undefined) {
    throw new InputError(
      `the client secret belongs to ${bound}, but the server names ${issuer}; if that is right, say so with --issuer`,
    );
  }
  const result = await send();
  // The token is still used if the home folder is read-only, as it is in many containers.
  await editTokenFile(
    path,
    ({ issuers }) => Object.assign(issuers, { [digest]: issuer }),
    context.signal,
  ).catch(() =>
    context.onProblem?.(`cannot note the client secret's issuer in ${path}; pin it with --issuer`),
  );
  return result;
}
