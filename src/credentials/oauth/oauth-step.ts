import { OAuthError, RegistrationRejectedError } from '@modelcontextprotocol/client';
import { InputError, messageOf, UnobservableError } from '../../common/errors.js';
import { REDACTED } from '../../common/secrets/index.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { createHttp, type Http, NetError } from '../../net/index.js';
import type { OAuthContext } from '../types.js';

const MAX_REPLY_BYTES = 1024 * 1024;
const MAX_REASON_LENGTH = 300;
/** A shorter value turns up in any sentence. */
const MIN_SECRET_LENGTH = 4;

export interface Step {
  /** Completes "could not …". */
  readonly goal: string;
  /** What the step sends and no message may hold, though the other side may quote it. */
  readonly secrets?: readonly (string | undefined)[];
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
    const reason = sent.flatMap(spellingsOf).reduce(redact, reasonOf(error));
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

function spellingsOf(secret: string | undefined): string[] {
  if (secret === undefined || secret.length < MIN_SECRET_LENGTH) return [];
  return [secret, new URLSearchParams({ '': secret }).toString().slice(1)];
}

function redact(text: string, secret: string): string {
  return text.replaceAll(secret, REDACTED);
}
