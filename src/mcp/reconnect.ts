import type { FailureCause } from '../../scoring/observation/probe-result.js';
import { RPC_CODES } from './protocol.js';

/** Whether a failure means that the connection was dropped, or the process ended. */
export function isDisconnect(cause: FailureCause): boolean {
  return cause === 'reset' || cause === 'process_exited';
}

/** Whether an answer to a request that named a session says it is gone. An unknown method may also get a 404. */
export function isSessionLost(httpStatus: number | undefined, rpcCode: unknown): boolean {
  return httpStatus === 404 && rpcCode !== RPC_CODES.methodNotFound;
}

/** Holds a connection and replaces it once it is marked as lost, so that one fault does not hide the next. */
export class Reconnector<Connection extends { close(): Promise<void> }> {
  readonly #connect: () => Promise<Connection>;
  readonly #lost = new WeakSet<Connection>();
  #latest: Promise<Connection | undefined>;

  constructor(connect: () => Promise<Connection>, first?: Connection) {
    this.#connect = connect;
    this.#latest = Promise.resolve(first);
  }

  /** Callers share one new connection. If connecting fails this rejects, and the next call tries again. */
  current(): Promise<Connection> {
    const next = this.#latest.then(async (connection) => {
      if (connection && !this.#lost.has(connection)) return connection;
      await connection?.close();
      return this.#connect();
    });
    this.#latest = next.catch(() => undefined);
    return next;
  }

  markLost(connection: Connection): void {
    this.#lost.add(connection);
  }

  async close(): Promise<void> {
    await (await this.#latest)?.close();
  }
}
