import { CookieJar, createHttp, failureOfError, type Http } from '../net/index.js';
import { ConnectedClient } from './client.js';
import { ConnectError } from './connect-error.js';
import type { ConversationOptions } from './conversation.js';
import { handshakeOverHttp } from './handshake-http.js';
import { handshakeOverStdio } from './handshake-stdio.js';
import { Reconnector } from './reconnect.js';
import { watchSecrets } from './target-secrets.js';
import type { ConnectOptions, HttpTarget, McpClient, StdioTarget, Target } from './types.js';

/** Finds a server's transport and era, and makes the handshake. Rejects only with a `ConnectError`. */
export async function connect(given: Target, options: ConnectOptions = {}): Promise<McpClient> {
  const { target, redact } = watchSecrets(given);
  const settings = { ...options, redact };
  try {
    options.signal?.throwIfAborted();
    return await (target.kind === 'http' ? connectHttp(target, settings) : connectStdio(target, settings));
  } catch (error) {
    throw error instanceof ConnectError ? error : new ConnectError(failureOfError(error));
  }
}

async function connectHttp(target: HttpTarget, options: ConversationOptions): Promise<McpClient> {
  const { env } = options;
  const http =
    options.http ?? createHttp({ allowedOrigins: [target.url], hostRate: 0, obeyRetryAfter: false, env });
  const release = options.http ? undefined : () => http.close();
  const attempt = await handshakeOverHttp(target, keepingCookies(http), options);
  if (!(attempt instanceof ConnectError)) return new ConnectedClient(attempt, release);
  await release?.();
  throw attempt;
}

/** A load balancer may need its cookie back to find the node that holds the session. */
function keepingCookies(http: Http): Http {
  const cookies = new CookieJar();
  return { ...http, request: (url, request) => http.request(url, { ...request, cookies }) };
}

async function connectStdio(target: StdioTarget, options: ConversationOptions): Promise<McpClient> {
  const attempt = await handshakeOverStdio(target, options);
  if (attempt instanceof ConnectError) throw attempt;
  return new ConnectedClient(attempt);
}

/** Holds a client, and reconnects with the transport and era that its handshake found. */
export function reconnectorOf(
  client: McpClient,
  target: Target,
  options: ConnectOptions,
): Reconnector<McpClient> {
  const { transport, era } = client.handshake;
  return new Reconnector(
    () => connect(target.kind === 'http' ? { ...target, transport } : target, { ...options, era }),
    client,
  );
}
