import type { Socket } from 'node:net';
import { Kysely, PostgresDialect } from 'kysely';
import { SCHEMA_VERSION } from '../../../migrations/index.js';
import { migrate } from '../migrate.js';
import type { Database, Tables } from '../schema.js';
import type { Access } from '../store.js';
import { createDatabase, databaseFolder, declaredSchema, declareSchema, hasDatabase } from './data-folder.js';
import { startEngine } from './engine.js';
import { MessageSocket } from './message-socket.js';
import type { Query, QueryReply } from './messages.js';
import { SerialPool } from './serial-pool.js';

/** What an owner tells each process that connects. */
export interface OwnerInfo {
  readonly pid: number;
  readonly access: Access;
}

/** The process that has the embedded database open. It answers the reads of the others. */
export class FolderOwner {
  readonly #info: OwnerInfo;
  readonly #clients = new Set<MessageSocket>();
  readonly #ready: Promise<SerialPool>;
  #markReady: (pool: SerialPool) => void = () => undefined;
  #db: Database | undefined;

  constructor(access: Access) {
    this.#info = { pid: process.pid, access };
    this.#ready = new Promise((resolve) => {
      this.#markReady = resolve;
    });
  }

  /** Call it only with the folder's lock held. */
  async open(dataDir: string, location: string): Promise<Database> {
    const declared = await declaredSchema(dataDir, location);
    if (!hasDatabase(dataDir)) await createDatabase(dataDir, location);
    const pool = new SerialPool(startEngine(databaseFolder(dataDir), location));
    this.#db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
    await migrate(this.#db, location);
    if (declared < SCHEMA_VERSION) await declareSchema(dataDir);
    this.#markReady(pool);
    return this.#db;
  }

  async read(query: Query): Promise<QueryReply> {
    return (await this.#ready).askReadOnly(query);
  }

  async serve(socket: Socket): Promise<void> {
    const client = new MessageSocket(socket.unref());
    this.#clients.add(client);
    client.send(this.#info);
    try {
      for (let query = await client.receive<Query>(); query; query = await client.receive<Query>()) {
        client.send(await this.read(query));
      }
    } catch {
      // The database is closing. The client sees us leave, and opens it itself.
    }
    this.#clients.delete(client);
    client.close();
  }

  async close(releaseLock: () => void): Promise<void> {
    await this.#db?.destroy();
    releaseLock();
    for (const client of this.#clients) client.close();
  }
}
