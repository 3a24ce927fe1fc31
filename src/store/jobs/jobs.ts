import { sql } from 'kysely';
import { chunksOf } from '../bulk.js';
import type { Run } from '../runs/runs.js';
import type { JobQueue } from './job-queue.js';

const JOBS_AN_INSERT = 2000;
const SMALLINT_MAX = 32_767;
/** One failure may be one worker's trouble. A job that has failed this many tries fails the run. */
export const TRIES = 3;

/** A run's request for workers, with its settings. There is at most one, and every job belongs to it. */
export interface Dispatch {
  readonly id: string;
  readonly method: string;
  readonly run: Pick<Run, 'id' | 'sourceId' | 'scope'>;
  readonly probing: {
    readonly allowPrivate?: boolean;
    readonly timeoutMs?: number;
    readonly hostRate?: number;
    readonly contact?: string;
    readonly concurrency?: number;
    readonly hostConcurrency?: number;
  };
  /** The digest of each URL that the run signs in to. A worker has its own copy of the credentials. */
  readonly signsInTo?: readonly string[];
  /** Where packages and advisories come from, for a worker that was not told otherwise. */
  readonly packages?: {
    readonly npmRegistry?: string;
    readonly pypiIndex?: string;
    readonly allowedRegistries?: readonly string[];
    readonly advisories?: string;
    readonly concurrency?: number;
  };
}

export interface NewJob<Payload> {
  /** Adding a job again with the same key replaces it. */
  readonly jobKey: string;
  readonly payload: Payload;
  /** Jobs of one queue run one at a time, across all workers. */
  readonly queueName?: string;
  /** A worker that is busy with one of these leaves the job to others. */
  readonly flags?: string[];
}

/** The dispatch is part of the name, so only a worker that has read its settings is given its jobs. */
export function taskName(kind: string, dispatch: Dispatch): string {
  return `${kind}:${dispatch.id}`;
}

export async function startDispatch(queue: JobQueue, dispatch: Dispatch): Promise<void> {
  await queue.rows(sql`delete from ${queue.named('paces')} where free_at < now()`);
  await queue.rows(sql`insert into ${queue.named('dispatches')}
    values (${dispatch.id}, ${JSON.stringify(dispatch)}) on conflict do nothing`);
}

/** Also deletes the jobs that are not running. Workers stop the others at their next heartbeat. */
export async function endDispatch(queue: JobQueue): Promise<void> {
  await queue.rows(sql`delete from ${queue.named('dispatches')}`);
  await queue.rows(sql`delete from ${queue.named('documents')}`);
  await queue.rows(sql`select count(*) from ${queue.named('complete_jobs')}(
    array(select id from ${queue.named('jobs')} where locked_by is null))`);
}

/** Workers take them in the order given. */
export async function addJobs<Payload>(
  queue: JobQueue,
  task: string,
  jobs: readonly NewJob<Payload>[],
): Promise<void> {
  const specs = jobs.map((job, place) => ({
    ...job,
    identifier: task,
    priority: Math.min(place, SMALLINT_MAX),
  }));
  for (const chunk of chunksOf(specs, JOBS_AN_INSERT)) await queue.utils.addJobs(chunk);
}

/** How many jobs are left, and the error of one that keeps failing. */
export async function backlogOf(queue: JobQueue): Promise<{ jobs: number; failure: string | null }> {
  const [backlog] = await queue.rows(sql<{
    jobs: number;
    failure: string | null;
  }>`select count(*)::int as jobs,
    max(case when attempts >= ${TRIES} and last_error is not null then last_error
      when attempts >= max_attempts then 'every worker that took it has died' end)
      filter (where locked_by is null) as failure
    from ${queue.named('jobs')}`);
  return backlog ?? { jobs: 0, failure: null };
}
