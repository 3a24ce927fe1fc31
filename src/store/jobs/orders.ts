import { sql } from 'kysely';
import type { Run } from '../runs/runs.js';
import type { JobQueue } from './job-queue.js';

/** How a run's servers are to be probed, wherever that happens. */
export interface OrderedProbing {
  readonly allowPrivate?: boolean;
  readonly timeoutMs?: number;
  readonly hostRate?: number;
  readonly contact?: string;
  readonly concurrency?: number;
  readonly hostConcurrency?: number;
}

/** What a run asks of the workers. There is one at most, and jobs count only while theirs stands. */
export interface WorkOrder {
  readonly id: string;
  readonly method: string;
  readonly run: Pick<Run, 'id' | 'sourceId' | 'scope'>;
  readonly probing: OrderedProbing;
}

export async function placeOrder(queue: JobQueue, order: WorkOrder): Promise<void> {
  await queue.rows(sql`delete from ${queue.named('paces')} where free_at < now()`);
  await queue.rows(sql`insert into ${queue.named('orders')} values (${order.id}, ${JSON.stringify(order)})
    on conflict do nothing`);
}

export async function standingOrder(queue: JobQueue): Promise<WorkOrder | undefined> {
  const [row] = await queue.rows(sql<{ body: string }>`select body from ${queue.named('orders')}`);
  return row && JSON.parse(row.body);
}

/** Also drops the jobs that nobody holds. Workers let go of the others at their next heartbeat. */
export async function withdrawOrder(queue: JobQueue): Promise<void> {
  await queue.rows(sql`delete from ${queue.named('orders')}`);
  await queue.rows(sql`delete from ${queue.named('documents')}`);
  await queue.rows(sql`select count(*) from ${queue.named('complete_jobs')}(
    array(select id from ${queue.named('jobs')} where locked_by is null))`);
}
