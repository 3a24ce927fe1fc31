import { sql } from 'kysely';
import { StoreError } from '../errors.js';
import type { Store } from '../store.js';

/** The PostgreSQL schema of a store's job queue. It holds nothing that lasts, so it is no part of an export. */
export const QUEUE_SCHEMA = sql<string>`('assay_jobs_' || current_schema)::name`;

/** Whether a worker or a coordinating run has ever used this store. */
export async function hasJobQueue(store: Store): Promise<boolean> {
  if (store.kind !== 'postgres') return false;
  const { rows } = await sql`select from pg_tables
    where schemaname = ${QUEUE_SCHEMA} and tablename = 'workers'`.execute(store.db);
  return rows.length > 0;
}

export function needsPostgresError(): StoreError {
  return new StoreError('workers need PostgreSQL: give --database-url or set DATABASE_URL');
}
