import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

/** The longest wait for a connection, and for the answer to a check. */
const CONNECT_TIMEOUT_MS = 5000;
/** After this long without a byte, we check whether the database is still working on a statement. */
const SILENCE_MS = 2000;

const ignore = () => undefined;

export function createPool(url: string, max?: number): pg.Pool {
  // A dropped connection fails its next query. Without a listener, its event would end the process.
  return new pg.Pool({ ...configOf(url), max, Client: WatchedClient })
    .on('error', ignore)
    .on('connect', (client) => client.on('error', ignore));
}

export function createClient(url: string): pg.Client {
  return new WatchedClient(configOf(url)).on('error', ignore);
}

function configOf(url: string): pg.ClientConfig {
  return { connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS, keepAlive: true };
}

/**
 * A connection that fails when the database stops answering but leaves the socket open. A time limit on
 * statements would also cut the long ones, so a second connection asks whether this one is being served.
 */
class WatchedClient extends pg.Client {
  // pg sets these, but its types leave them out.
  declare readonly processID: number;
  declare readonly readyForQuery: boolean;

  constructor(config: pg.ClientConfig = {}) {
    super(config);
    this.once('connect', () => {
      const socket = this.connection.stream as Socket;
      socket.setTimeout(SILENCE_MS).on('timeout', () => void this.#onSilence(socket, config));
    });
  }

  async #onSilence(socket: Socket, config: pg.ClientConfig): Promise<void> {
    // We are closing, and the database has not closed its side.
    if (socket.writableEnded) return void socket.destroy();
    if (this.readyForQuery) return;
    const traffic = () => `${socket.bytesRead} ${socket.bytesWritten} ${socket.writableLength}`;
    const before = traffic();
    const state = await backendState(config, this.processID);
    // It may have just finished, with its answer still on the way.
    if (state === 'not_working') await sleep(SILENCE_MS, undefined, { ref: false });
    if (state === 'working' || traffic() !== before) socket.setTimeout(SILENCE_MS);
    else socket.destroy(new Error('the database stopped answering'));
  }
}

async function backendState(
  config: pg.ClientConfig,
  pid: number,
): Promise<'working' | 'not_working' | 'silent'> {
  const client = new pg.Client({ ...config, query_timeout: CONNECT_TIMEOUT_MS }).on('error', ignore);
  try {
    await client.connect();
    // A connection pooler invents process ids. Behind one, any answer must count as a sign of work.
    const { rows } = await client.query<{ working: boolean }>(
      `select pg_backend_pid() <> $1 or exists (select from pg_stat_activity
        where pid = $2 and wait_event_type is distinct from 'Client') as working`,
      [(client as WatchedClient).processID, pid],
    );
    return rows[0]?.working ? 'working' : 'not_working';
  } catch (error) {
    // A refusal, such as "too many connections", is an answer too.
    return error instanceof pg.DatabaseError ? 'working' : 'silent';
  } finally {
    void client.end();
    client.connection.stream.destroy();
  }
}
