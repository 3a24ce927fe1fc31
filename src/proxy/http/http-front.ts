import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import { messageOf } from '../../common/errors.js';
import { listen } from '../../common/process/listen.js';
import { RPC_CODES } from '../../mcp/index.js';
import { isLoopbackHost } from '../../net/index.js';
import { DEFAULT_PORT, MCP_PATH } from '../limits.js';
import { GUARD_ERROR_CODE, rpcError } from '../messages/answer.js';
import { SessionSource } from '../session/session-source.js';
import type { ProxySettings } from '../settings.js';
import { McpEndpoint } from './mcp-endpoint.js';
import { Responder } from './responder.js';
import { authMetadata } from './sign-in.js';

const HOST_HEADER = /^([\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?$/i;

/** The proxy asks for no credentials and may hold the user's, so it serves this machine alone. */
const HOST = '127.0.0.1';
/** Longer than clients keep a connection, so that none is closed under a call. */
const KEEP_ALIVE_MS = 120_000;
const CLOSING_GRACE_MS = 1_000;

export interface HttpFrontOptions {
  /** Default 4444; 0 takes any free one. */
  readonly port?: number;
  /** Web pages that may call the proxy, and read its answers. */
  readonly allowedOrigins?: readonly string[];
}

export interface RunningProxy {
  readonly url: string;
  /** Answers the requests under way with an error, and writes each session's summary. */
  close(): Promise<void>;
}

/** Serves Streamable HTTP on loopback. Throws an `InputError` if the port or the log cannot be used. */
export async function startHttpProxy(
  settings: ProxySettings,
  options: HttpFrontOptions = {},
): Promise<RunningProxy> {
  const { port = DEFAULT_PORT, allowedOrigins = [] } = options;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, noDelay: true });
  // The port comes first, so that a proxy that cannot listen logs no start.
  const url = (await listen(server, HOST, port)) + MCP_PATH;
  try {
    return { url, close: serveOn(server, new SessionSource(settings), allowedOrigins) };
  } catch (error) {
    server.close();
    throw error;
  }
}

/** Returns the function that stops the proxy. */
function serveOn(
  server: Server,
  source: SessionSource,
  allowedOrigins: readonly string[],
): RunningProxy['close'] {
  const { settings } = source;
  const endpoint = new McpEndpoint(source);

  async function route(
    request: IncomingMessage,
    response: ServerResponse,
    responder: Responder,
  ): Promise<void> {
    const header = callerProblem(request.headers, allowedOrigins);
    if (header) {
      source.sessionlessLog.refused(undefined, `forbidden_${header.toLowerCase()}`);
      return responder.answer(rpcError(null, GUARD_ERROR_CODE, `this ${header} is not allowed`, 403));
    }
    const isShared = shareWithPage(request, response, allowedOrigins);
    if (isShared && request.method === 'OPTIONS') return responder.answer({ status: 200 });
    const [path = ''] = (request.url ?? '').split('?', 1);
    if (path === MCP_PATH || path === `${MCP_PATH}/`) return endpoint.serve(request, responder);
    responder.answer(await authMetadata(path, source));
  }

  server.on('request', (request, response) => {
    const responder = new Responder(request, response);
    route(request, response, responder).catch((error) => {
      if (response.destroyed) return;
      settings.onWarning(`a request failed in the proxy itself: ${messageOf(error)}`);
      if (response.headersSent) response.destroy();
      else
        responder.answer(
          rpcError(null, RPC_CODES.internalError, 'the proxy itself failed; the outcome is unknown', 500),
        );
    });
  });

  return async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    await endpoint.close();
    await source.close();
    server.closeIdleConnections();
    const cutOff = setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS);
    await closed;
    clearTimeout(cutOff);
  };
}

/** Sets the CORS headers, if the request is from a page that the user named. */
function shareWithPage(
  { headers }: IncomingMessage,
  response: ServerResponse,
  allowedOrigins: readonly string[],
): boolean {
  if (headers.origin === undefined || !allowedOrigins.includes(headers.origin)) return false;
  response.setHeader('access-control-allow-origin', headers.origin);
  response.setHeader('access-control-allow-methods', 'GET, POST, DELETE');
  response.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '');
  response.setHeader('access-control-expose-headers', '*');
  return true;
}

/**
 * Why a request may come from a web page that is not the user's own. A page that rebinds its name to this
 * machine still sends that name as `Host`.
 */
function callerProblem(
  { host = '', origin }: IncomingHttpHeaders,
  allowedOrigins: readonly string[],
): 'Host' | 'Origin' | undefined {
  if (!namesThisMachine(host)) return 'Host';
  if (origin === undefined || allowedOrigins.includes(origin)) return undefined;
  return namesThisMachine(/^https?:\/\/(.*)$/.exec(origin)?.[1] ?? '') ? undefined : 'Origin';
}

function namesThisMachine(host: string): boolean {
  const name = HOST_HEADER.exec(host)?.[1];
  return name !== undefined && isLoopbackHost(name);
}
