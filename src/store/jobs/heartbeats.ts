import { sql } from 'kysely';
import type { Store } from '../store.js';
import { findQueueSchema, type JobQueue } from './job-queue.js';
import type { Dispatch } from './jobs.js';

// graphile-worker frees a dead worker's jobs only after four hours, and cannot say which workers are up.

export const HEARTBEAT_MS = 250;

/**
 * A killed worker's connection closes, so it is missed quickly. A frozen or disconnected one just stops
 * its heartbeats. After a restart of the database, all workers get time to reconnect.
 */
const IS_GONE = sql`(pg_postmaster_start_time() < now() - interval '5 seconds' and (
  seen_at < now() - interval '15 seconds'
  or (seen_at < now() - interval '2 seconds' and backend not in (select pid from pg_stat_activity))))`;

export async function registerWorker(
  queue: JobQueue,
  id: string,
  method: string,
  startsPackages = false,
): Promise<void> {
  await queue.rows(sql`insert into ${queue.named('workers')} (id, method, starts_packages)
    values (${id}, ${method}, ${startsPackages})`);
}

export async function unregisterWorker(queue: JobQueue, id: string): Promise<void> {
  await queue.rows(sql`delete from ${queue.named('workers')} where id = ${id}`);
}

/** Keeps the jobs of a worker's runners locked, and returns the current dispatch. */
export async function sendHeartbeat(
  queue: JobQueue,
  id: string,
  runnerIds: readonly string[],
): Promise<Dispatch | undefined> {
  const [row] = await queue.rows(sql<{ body: string | null }>`update ${queue.named('workers')}
    set seen_at = default, backend = default, runners = ${runnerIds} where id = ${id}
    returning (select body from ${queue.named('dispatches')})`);
  if (!row) throw new Error('it missed its heartbeats, and its jobs went to other workers');
  return row.body === null ? undefined : JSON.parse(row.body);
}

/** Frees the jobs of workers that have died or stopped, and returns how many had died. */
export async function freeAbandonedJobs(queue: JobQueue): Promise<number> {
  const workers = queue.named('workers');
  const gone = await queue.rows(sql`delete from ${workers} where ${IS_GONE} returning id`);
  await queue.rows(sql`select ${queue.named('force_unlock_workers')}(array_agg(distinct locked_by))
    from ${queue.named('jobs')}
    where locked_by is not null and locked_by not in (select unnest(runners) from ${workers})
    having count(*) > 0`);
  // A job that was freed from a frozen worker is ended twice, and graphile-worker then leaves its queue locked.
  await queue.rows(sql`update ${queue.named('_private_job_queues')} set locked_by = null, locked_at = null
    where locked_by is not null
      and queue_name not in (select queue_name from ${queue.named('jobs')}
        where locked_by is not null and queue_name is not null)`);
  return gone.length;
}

/** The workers that are up: those that judge by `method`, how many of them start packages, and the others. */
export async function countWorkers(
  store: Store,
  method: string,
): Promise<{ usable: number; startPackages: number; others: number }> {
  const schema = await findQueueSchema(store);
  if (schema === undefined) return { usable: 0, startPackages: 0, others: 0 };
  // `*`, since a table that an older release made has no `starts_packages`.
  const { rows } = await sql<{ method: string; starts_packages?: boolean }>`select *
    from ${sql.id(schema, 'workers')} where not ${IS_GONE}`.execute(store.db);
  const usable = rows.filter((row) => row.method === method);
  const startPackages = usable.filter((row) => row.starts_packages).length;
  return { usable: usable.length, startPackages, others: rows.length - usable.length };
}
