import { sql } from 'kysely';
import type { JobQueue } from './job-queue.js';

/**
 * Books a stretch of each host's time, in milliseconds, after whatever is booked already. Returns how long
 * it is until each stretch begins. Only the database's clock is read, so the workers' clocks need not agree.
 */
export async function bookHostTime(
  queue: JobQueue,
  stretches: ReadonlyMap<string, number>,
): Promise<Map<string, number>> {
  // In the order of their names, so that two workers never wait for each other's rows.
  const rows = await queue.rows(sql<{ host: string; ms: number }>`
    insert into ${queue.named('paces')} as pace
    select host, now() + ms * interval '1 millisecond'
    from unnest(${[...stretches.keys()]}::text[], ${[...stretches.values()]}::float8[]) as wanted (host, ms)
    order by host
    on conflict (host) do update set free_at = greatest(pace.free_at, clock_timestamp()) + (excluded.free_at - now())
    returning host, extract(epoch from free_at - clock_timestamp())::float8 * 1000 as ms`);
  return new Map(rows.map(({ host, ms }) => [host, ms - (stretches.get(host) ?? 0)]));
}

/** No worker gets a new turn at the host for this long. */
export async function pauseHost(queue: JobQueue, host: string, ms: number): Promise<void> {
  await queue.rows(sql`update ${queue.named('paces')}
    set free_at = greatest(free_at, now() + ${ms}::float8 * interval '1 millisecond') where host = ${host}`);
}
