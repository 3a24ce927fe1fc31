import { sql } from 'kysely';
import type { Store } from '../store.js';
import type { JobQueue } from './job-queue.js';
import { hasJobQueue, QUEUE_SCHEMA } from './queue-schema.js';

export const HEARTBEAT_MS = 500;

/**
 * A killed worker's connection closes, so it is missed quickly; a frozen or cut-off one only falls silent.
 * After a restart of the database, all get time to come back.
 */
const IS_GONE = sql`(pg_postmaster_start_time() < now() - interval '5 seconds' and (
  seen_at < now() - interval '15 seconds'
  or (seen_at < now() - interval '2 seconds' and backend not in (select pid from pg_stat_activity))))`;

export async function enrol(queue: JobQueue, workerId: string, method: string): Promise<void> {
  await queue.rows(sql`insert into ${queue.named('workers')} (id, method) values (${workerId}, ${method})
    on conflict do nothing`);
}

/** `false` when the worker was given up for gone, and its jobs have passed to others. */
export async function beat(queue: JobQueue, workerId: string): Promise<boolean> {
  const found = await queue.rows(sql`update ${queue.named('workers')} set seen_at = default, backend = default
    where id = ${workerId} returning id`);
  return found.length > 0;
}

export async function resign(queue: JobQueue, workerId: string): Promise<void> {
  await queue.rows(sql`delete from ${queue.named('workers')} where id = ${workerId}`);
  await reclaimJobs(queue);
}

/**
 * Frees the jobs of workers that are gone or have stopped; left to graphile-worker, that takes four hours.
 * A failed job is due again at once. Returns how many workers it found gone.
 */
export async function reclaimJobs(queue: JobQueue): Promise<number> {
  const [workers, jobs] = [queue.named('workers'), queue.named('jobs')];
  const gone = await queue.rows(sql`delete from ${workers} where ${IS_GONE} returning id`);
  await queue.rows(sql`select ${queue.named('force_unlock_workers')}(array_agg(distinct locked_by)) from ${jobs}
    where locked_by is not null and locked_by not in (select id from ${workers}) having count(*) > 0`);
  await queue.rows(sql`select count(*) from ${queue.named('reschedule_jobs')}(
    array(select id from ${jobs} where locked_by is null and run_at > now()), run_at => now())`);
  return gone.length;
}

/** The workers that are up: those that judge by `method`, and the others. */
export async function countWorkers(store: Store, method: string): Promise<{ fit: number; unfit: number }> {
  if (!(await hasJobQueue(store))) return { fit: 0, unfit: 0 };
  const named = await sql<{ schema: string }>`select ${QUEUE_SCHEMA} as schema`.execute(store.db);
  const { rows } = await sql<{ method: string }>`select method
    from ${sql.id(named.rows[0]?.schema ?? '', 'workers')} where not ${IS_GONE}`.execute(store.db);
  const fit = rows.filter((row) => row.method === method).length;
  return { fit, unfit: rows.length - fit };
}
