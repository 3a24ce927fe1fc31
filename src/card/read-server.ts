import { nameOf } from '../../json/values.js';
import type { ProbeFailure } from '../../scoring/observation/probe-result.js';
import { isGated } from '../../scoring/status.js';
import { UnobservableError } from '../common/errors.js';
import { redactMessage } from '../common/secrets/index.js';
import { causeWords } from '../common/text/status-words.js';
import { ConnectError, connect, type Handshake, type Target } from '../mcp/index.js';
import { notingTokens, secretsOfTarget } from '../mcp/target-secrets.js';
import { createHttp, type HttpOptions } from '../net/index.js';
import { keysInPath } from './public-address.js';

export type LiveServerOptions = Pick<HttpOptions, 'allowPrivate' | 'timeoutMs' | 'env' | 'signal'>;

export interface LiveServer {
  readonly handshake: Handshake;
  readonly tools: readonly unknown[];
  /** Whatever was sent to the server that must not be published. */
  readonly secrets: readonly string[];
}

/** A value of this form may be a key under any name. A plain word would also match ordinary text. */
const MAY_BE_KEY = /^(?=.*\d)\S{8,}$/;

/** Makes the handshake and lists the tools, and sends nothing else. */
export async function readServer(target: Target, options: LiveServerOptions): Promise<LiveServer> {
  const secrets = secretsGiven(target);
  const sending = target.kind === 'http' ? notingTokens(target, secrets) : target;
  const http = createHttp({
    ...options,
    allowedOrigins: sending.kind === 'http' ? [sending.url] : [],
    credentials: sending.kind === 'http' && sending.credentials ? [sending.credentials] : [],
  });
  try {
    const client = await connect(sending, { ...options, http }).catch((error: ConnectError) => error);
    if (client instanceof ConnectError) throw unread(client.failure, target, secrets);
    const list = await client.list('tools', { signal: options.signal });
    await client.close();
    if (list.state === 'failed') throw unread(list, target, secrets);
    const tools = list.value.items;
    if (!tools.some(nameOf)) throw new UnobservableError('the server lists no tools to put on a card');
    return { handshake: client.handshake, tools, secrets };
  } finally {
    await http.close();
  }
}

function secretsGiven(target: Target): string[] {
  const { secrets } = secretsOfTarget(target);
  const values =
    target.kind === 'http' ? [...new URL(target.url).searchParams.values()] : Object.values(target.env ?? {});
  const inPath = target.kind === 'http' ? keysInPath(target.url) : [];
  return [...secrets, ...inPath, ...values.filter((value) => MAY_BE_KEY.test(value))];
}

function unread(failure: ProbeFailure, target: Target, secrets: readonly string[]): UnobservableError {
  const cause = `${causeWords(failure.cause)} (${redactMessage(failure.detail, secrets)})`;
  const advice =
    isGated(failure) && target.kind === 'http' ? '; give a valid --header, or run `assay login` first' : '';
  return new UnobservableError(`the server's tools could not be read: ${cause}${advice}`);
}
