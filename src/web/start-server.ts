import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { listen } from '../common/process/listen.js';
import type { Store } from '../store/store.js';
import { createApp } from './app.js';
import type { AppOptions } from './app-options.js';
import { problem } from './http/problem.js';
import { withStandardHeaders } from './http/standard-headers.js';

export const DEFAULT_HOST = '127.0.0.1';
export const DEFAULT_PORT = 8080;

const REQUEST_TIMEOUT_MS = 30_000;
/** Longer than the minute for which common proxies keep a connection. */
const KEEP_ALIVE_MS = 65_000;
const CLOSING_GRACE_MS = 3000;
const CLOSING_POLL_MS = 20;

export interface ServerOptions extends AppOptions {
  /** Default 127.0.0.1. */
  readonly host?: string;
  /** Default 8080; 0 takes any free one. */
  readonly port?: number;
  /** Called after each request is answered. */
  readonly onServed?: (request: ServedRequest) => void;
}

export interface ServedRequest {
  readonly method: string | undefined;
  readonly url: string | undefined;
  readonly status: number;
  readonly ms: number;
}

export interface RunningServer {
  readonly url: string;
  /** Lets the requests under way finish, for three seconds at most. It leaves the store open. */
  close(): Promise<void>;
}

export async function startServer(store: Store, options: ServerOptions = {}): Promise<RunningServer> {
  const { port = DEFAULT_PORT, onServed } = options;
  // To Node, an empty host means every address.
  const host = options.host || DEFAULT_HOST;
  const listener = getRequestListener(createApp(store, options).fetch, {
    // By default it would replace the global Request and Response of a program that uses the library.
    overrideGlobalObjects: false,
    errorHandler: () => withStandardHeaders(problem(400, 'the request has no valid address or Host header')),
  });
  const server = createServer(
    { requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS },
    listener,
  );
  if (onServed) {
    server.prependListener('request', ({ method, url }, response) => {
      const startedAt = performance.now();
      response.once('finish', () =>
        onServed({ method, url, status: response.statusCode, ms: performance.now() - startedAt }),
      );
    });
  }
  return {
    url: await listen(server, host, port),
    async close() {
      const sweep = setInterval(() => server.closeIdleConnections(), CLOSING_POLL_MS);
      const cutOff = setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      clearTimeout(cutOff);
    },
  };
}
