import { Logger, makeWorkerUtils, type WorkerUtils } from 'graphile-worker';
import { Kysely, PostgresDialect, type RawBuilder, sql } from 'kysely';
import type pg from 'pg';
import { createPool } from '../postgres/create-pool.js';
import type { Store } from '../store.js';
import { needsPostgresError, QUEUE_SCHEMA } from './queue-schema.js';

/** One listens, and the others serve the heartbeat, the pacer and the taking and ending of jobs. */
const CONNECTIONS = 5;

// `workers` comes last, since `hasJobQueue` looks for it.
const TABLES = {
  orders: '(id text primary key, body text not null)',
  paces: '(host text primary key, free_at timestamptz not null)',
  documents: '(key text primary key, fetcher text not null, body text)',
  workers: `(id text primary key, method text not null,
    backend integer not null default pg_backend_pid(), seen_at timestamptz not null default now())`,
};

/** graphile-worker's own lines repeat what we log, or tell of retries that need no reader. */
export const SILENT = new Logger(() => () => undefined);

/** graphile-worker's queue, with our tables beside it. Its fields are for this folder's own modules. */
export interface JobQueue {
  readonly schema: string;
  readonly pool: pg.Pool;
  readonly utils: WorkerUtils;
  /** A table or function of the queue's schema. */
  named(name: string): RawBuilder<unknown>;
  rows<Row>(query: RawBuilder<Row>): Promise<Row[]>;
  close(): Promise<void>;
}

/** Opens the store's queue, and makes it if need be. Its connections are its own, so no write delays a heartbeat. */
export async function openJobQueue(store: Store): Promise<JobQueue> {
  if (store.databaseUrl === undefined) throw needsPostgresError();
  const pool = createPool(store.databaseUrl, CONNECTIONS);
  const db = new Kysely<unknown>({ dialect: new PostgresDialect({ pool }) });
  try {
    const { schema, utils } = await setUp(db, pool);
    return {
      ...{ schema, pool, utils },
      named: (name) => sql.id(schema, name),
      rows: async (query) => (await query.execute(db)).rows,
      async close() {
        await utils.release();
        await db.destroy();
      },
    };
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

/** Under a lock, because workers tend to start together. */
function setUp(db: Kysely<unknown>, pgPool: pg.Pool): Promise<Pick<JobQueue, 'schema' | 'utils'>> {
  return db.transaction().execute(async (transaction) => {
    const { rows } = await sql<{ schema: string }>`select ${QUEUE_SCHEMA} as schema,
      pg_advisory_xact_lock(hashtext('mcp-assay jobs'), hashtext(current_schema))`.execute(transaction);
    const schema = rows[0]?.schema ?? '';
    const utils = await makeWorkerUtils({ pgPool, schema, logger: SILENT });
    for (const [name, columns] of Object.entries(TABLES)) {
      // These are written for every request, and their loss in a crash costs little.
      const kind = sql.raw(name === 'paces' || name === 'documents' ? 'unlogged table' : 'table');
      await sql`create ${kind} if not exists ${sql.id(schema, name)} ${sql.raw(columns)}`.execute(
        transaction,
      );
    }
    return { schema, utils };
  });
}
