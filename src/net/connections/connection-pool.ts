import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import type { Client, Dispatcher } from 'undici';
import { IDLE_SOCKET_MS, MAX_HEADER_BYTES, MAX_IDLE_SOCKETS } from '../limits.js';
import { netError } from '../net-error.js';
import type { Deadline } from '../requests/deadline.js';
import { type DialPlan, dial } from './dial.js';

/** Without a given error, undici makes an error and its stack trace for each connection that it closes. */
const CLOSED = netError('reset', 'the connection was closed');

// By its deep path: the package's index also loads fetch, WebSocket, caches and mocks.
const UndiciClient = createRequire(import.meta.url)('undici/lib/dispatcher/client.js') as typeof Client;

/** One socket that has passed the guard, serving one request at a time. It never dials again. */
export class PooledConnection {
  readonly plan: DialPlan;
  readonly socket: Socket;
  readonly tlsProtocol: string | null;
  /** The socket had closed before the last request could be written, so the server never saw it. */
  closedUnsent = false;
  readonly #client: Client;

  constructor(plan: DialPlan, socket: Socket, tlsProtocol: string | null) {
    this.plan = plan;
    this.socket = socket;
    this.tlsProtocol = tlsProtocol;
    this.#client = new UndiciClient(plan.url.origin, {
      connect: (_options, done) =>
        queueMicrotask(() => {
          this.closedUnsent = socket.destroyed;
          if (socket.destroyed) done(netError('reset', `${plan.url.host}: the connection was closed`), null);
          else done(null, socket);
        }),
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: IDLE_SOCKET_MS,
      keepAliveMaxTimeout: IDLE_SOCKET_MS,
      maxHeaderSize: MAX_HEADER_BYTES,
    });
  }

  dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): void {
    this.#client.dispatch(options, handler);
  }

  destroy(): void {
    this.#client.destroy(CLOSED, () => undefined);
    this.socket.destroy();
  }
}

/** Keeps idle connections for reuse. It has no queue: a request that finds none opens its own. */
export class ConnectionPool {
  readonly #idleByOrigin = new Map<string, PooledConnection[]>();
  /** Oldest first. */
  readonly #idle = new Set<PooledConnection>();
  #closed = false;

  take({ url, tlsCredentials }: DialPlan): PooledConnection | undefined {
    const connection = this.#idleByOrigin
      .get(url.origin)
      ?.findLast(({ plan, socket }) => plan.tlsCredentials === tlsCredentials && !socket.destroyed);
    if (connection) this.#forget(connection);
    return connection;
  }

  async open(plan: DialPlan, deadline: Deadline): Promise<PooledConnection> {
    const { socket, tlsProtocol } = await dial(plan, deadline);
    const connection = new PooledConnection(plan, socket, tlsProtocol);
    socket.once('close', () => this.#forget(connection));
    return connection;
  }

  release(connection: PooledConnection): void {
    if (this.#closed || connection.socket.destroyed) {
      // Not at once: the parser that has just ended the response is still running.
      queueMicrotask(() => connection.destroy());
      return;
    }
    const { origin } = connection.plan.url;
    const siblings = this.#idleByOrigin.get(origin);
    if (siblings) siblings.push(connection);
    else this.#idleByOrigin.set(origin, [connection]);
    this.#idle.add(connection);
    if (this.#idle.size > MAX_IDLE_SOCKETS) this.#closeOldest();
  }

  close(): void {
    this.#closed = true;
    while (this.#idle.size > 0) this.#closeOldest();
  }

  #closeOldest(): void {
    const [oldest] = this.#idle;
    if (!oldest) return;
    this.#forget(oldest);
    oldest.destroy();
  }

  #forget(connection: PooledConnection): void {
    if (!this.#idle.delete(connection)) return;
    const { origin } = connection.plan.url;
    const siblings = this.#idleByOrigin.get(origin) ?? [];
    siblings.splice(siblings.lastIndexOf(connection), 1);
    if (siblings.length === 0) this.#idleByOrigin.delete(origin);
  }
}
