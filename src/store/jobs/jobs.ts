import { sql } from 'kysely';
import { chunksOf } from '../bulk.js';
import type { Attempt } from '../runs/targets.js';
import type { JobQueue } from './job-queue.js';
import type { WorkOrder } from './orders.js';

const JOBS_AN_INSERT = 2000;
const SMALLINT_MAX = 32_767;
/** One failure may be one worker's trouble. A job that has had this many tries fails the run. */
const TRIES = 3;

/** The error of a job whose worker stopped. It is no failure: another takes the job. */
export const HANDED_BACK = 'handed back';

export interface Job {
  readonly orderId: string;
  readonly attempt: Attempt;
  readonly serverIds: readonly number[];
}

export interface PlannedJob extends Pick<Job, 'serverIds'> {
  /** Set on the pieces of a host that was cut up, so that a worker busy with it can pass them over. */
  readonly host?: string;
}

export interface Backlog {
  readonly jobs: number;
  /** Why a job keeps failing, if one does. */
  readonly failure: string | null;
}

/** The method is part of the task's name, so a worker of another method is never given a job. */
export function taskName(method: string): string {
  return `probe:${method}`;
}

/** They are taken in the order given. */
export async function addJobs(
  queue: JobQueue,
  order: WorkOrder,
  attempt: Attempt,
  jobs: readonly PlannedJob[],
): Promise<void> {
  const specs = jobs.map(({ serverIds, host }, place) => ({
    identifier: taskName(order.method),
    payload: { orderId: order.id, attempt, serverIds } satisfies Job,
    // With a key, adding a job again replaces it.
    jobKey: `${order.id} ${attempt} ${serverIds[0]}`,
    priority: Math.min(place, SMALLINT_MAX),
    maxAttempts: SMALLINT_MAX,
    flags: host ? [host] : undefined,
  }));
  for (const chunk of chunksOf(specs, JOBS_AN_INSERT)) await queue.utils.addJobs(chunk);
}

export async function backlogOf(queue: JobQueue): Promise<Backlog> {
  const [backlog] = await queue.rows(sql<Backlog>`select count(*)::int as jobs,
    max(nullif(last_error, ${HANDED_BACK})) filter (where attempts >= ${TRIES} and locked_by is null) as failure
    from ${queue.named('jobs')}`);
  return backlog ?? { jobs: 0, failure: null };
}

export async function countJobsHeld(queue: JobQueue, workerId: string): Promise<number> {
  return (await queue.rows(sql`select from ${queue.named('jobs')} where locked_by = ${workerId}`)).length;
}
