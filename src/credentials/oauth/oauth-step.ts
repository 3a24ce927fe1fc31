import { OAuthError, RegistrationRejectedError } from '@modelcontextprotocol/client';
import { InputError, messageOf, UnobservableError } from '../../common/errors.js';
import { redactMessage } from '../../common/secrets/index.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { MEBIBYTE } from '../../common/units.js';
import { createHttp, type Http, NetError } from '../../net/index.js';
import type { OAuthContext } from '../types.js';

const MAX_REPLY_BYTES = MEBIBYTE;
const MAX_REASON_LENGTH = 300;

interface Step {
  /** Completes "could not …". */
  readonly goal: string;
  /** Secrets that the step sends. They are redacted from errors, which may quote them. */
  readonly secrets?: readonly string[];
}

/** Runs one step of OAuth on the guarded client, and turns whatever goes wrong into one line. */
export async function oauthStep<Result>(
  { goal, secrets = [] }: Step,
  { url, issuer, credentials, allowPrivate, env, signal }: OAuthContext,
  work: (http: Http) => Promise<Result>,
): Promise<Result> {
  const http = createHttp({
    allowPrivate,
    allowedOrigins: issuer === undefined ? [url] : [url, issuer],
    credentials: [credentials],
    maxBytes: MAX_REPLY_BYTES,
    hostRate: 0,
    env,
    signal,
  });
  try {
    return await work(http);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const sent = [...secrets, ...Object.values(credentials.headers ?? {})];
    const reason = redactMessage(reasonOf(error), sent);
    throw new UnobservableError(`could not ${goal}: ${visibleLine(reason, MAX_REASON_LENGTH)}`);
  } finally {
    await http.close();
  }
}

function reasonOf(error: unknown): string {
  if (error instanceof NetError && error.failure.cause === 'private_address') {
    return `${error.message}; if it is yours, name it with --issuer or pass --allow-private`;
  }
  if (error instanceof RegistrationRejectedError) return `HTTP ${error.status}: ${error.body}`;
  // The SDK's words for a reply that it cannot read quote the reply, which may hold a token.
  const isUnreadable =
    error instanceof Error &&
    (/^(?:Syntax|Zod)Error$/.test(error.name) || error.message.includes('Invalid OAuth error response'));
  if (isUnreadable) return `${/^HTTP \d+: /.exec(error.message)?.[0] ?? ''}the reply is not valid OAuth`;
  if (error instanceof OAuthError && error.message !== error.code) return `${error.code}: ${error.message}`;
  return messageOf(error);
}
