import type { SharedOptions, WorkerUtils } from 'graphile-worker';
import { Kysely, PostgresDialect, type RawBuilder, sql } from 'kysely';
import type pg from 'pg';
import { needsPostgresError } from '../errors.js';
import type { Store } from '../store.js';

/** One listens for jobs. The others serve the heartbeat, the pacer, and the taking and ending of jobs. */
const CONNECTIONS = 5;

/** Nothing in this schema outlasts a run, so it has no migrations and is not exported. */
const SCHEMA = sql<string>`('assay_jobs_' || current_schema)::name`;

// The unlogged tables are written for every request, and losing them in a crash costs little.
const TABLES = [
  'create table if not exists dispatches (id text primary key, body text not null)',
  'create unlogged table if not exists paces (host text primary key, free_at timestamptz not null)',
  'create unlogged table if not exists documents (key text primary key, fetcher text not null, body text)',
  `create table if not exists workers (id text primary key, method text not null,
    backend integer not null default pg_backend_pid(), seen_at timestamptz not null default now())`,
  `alter table workers add if not exists runners text[] not null default '{}'`,
  'alter table workers add if not exists starts_packages boolean not null default false',
];

/** graphile-worker's queue, with our tables beside it. Its fields are for this folder's own modules. */
export interface JobQueue {
  readonly options: SharedOptions;
  readonly pool: pg.Pool;
  readonly utils: WorkerUtils;
  /** A table or function of the queue's schema. */
  named(name: string): RawBuilder<unknown>;
  rows<Row>(query: RawBuilder<Row>): Promise<Row[]>;
  close(): Promise<void>;
}

/** The name of the queue's schema, or `undefined` when no worker has ever used this store. */
export async function findQueueSchema(store: Store): Promise<string | undefined> {
  if (store.kind !== 'postgres') return undefined;
  const { rows } = await sql<{ schemaname: string }>`select schemaname from pg_tables
    where schemaname = ${SCHEMA} and tablename = 'workers'`.execute(store.db);
  return rows[0]?.schemaname;
}

/** Opens the queue, and creates it if need be. It has its own connections, so no write delays a heartbeat. */
export async function openJobQueue(store: Store): Promise<JobQueue> {
  if (store.databaseUrl === undefined) throw needsPostgresError();
  // Imported here, so that a run without workers does not load them.
  const { Logger, makeWorkerUtils } = await import('graphile-worker');
  const { createPool } = await import('../postgres/connections.js');
  const pool = createPool(store.databaseUrl, CONNECTIONS);
  const db = new Kysely<unknown>({ dialect: new PostgresDialect({ pool }) });
  try {
    return await db.transaction().execute(async (transaction) => {
      // Under a lock, because workers tend to start together.
      const { rows } = await sql<{ schema: string }>`select ${SCHEMA} as schema,
        pg_advisory_xact_lock(hashtext('mcp-assay jobs'), hashtext(current_schema))`.execute(transaction);
      const schema = rows[0]?.schema ?? '';
      // graphile-worker's own log would repeat ours.
      const options = { schema, logger: new Logger(() => () => undefined) };
      const utils = await makeWorkerUtils({ ...options, pgPool: pool });
      await sql`set local search_path = ${sql.id(schema)}`.execute(transaction);
      for (const statement of TABLES) await sql.raw(statement).execute(transaction);
      return {
        ...{ options, pool, utils },
        named: (name) => sql.id(schema, name),
        rows: async (query) => (await query.execute(db)).rows,
        async close() {
          await utils.release();
          await db.destroy();
        },
      };
    });
  } catch (error) {
    await db.destroy();
    throw error;
  }
}
