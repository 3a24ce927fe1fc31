import type { Selectable } from 'kysely';
import { chunksOf, insertMany, storable } from '../bulk.js';
import type { RunState, RunTable } from '../schema.js';
import type { Store } from '../store.js';
import type { RunSummary } from './run-summary.js';
import type { RunTarget } from './targets.js';

const TARGETS_AN_INSERT = 5000;

/** What chooses a run's servers. A command with the same source and scope resumes an unfinished run. */
export interface RunScope {
  readonly limit: number | null;
  readonly only: string | null;
  readonly probe: boolean;
  /** No result is carried over from an earlier night. */
  readonly full?: boolean;
  /** Packages are installed and started. */
  readonly packages?: boolean;
  /** It has credentials. So a run without them never resumes it, and publishes what they showed. */
  readonly signsIn?: boolean;
}

export interface Run {
  readonly id: number;
  readonly sourceId: number;
  readonly source: string;
  readonly state: RunState;
  readonly scope: RunScope;
  readonly startedAt: Date;
  readonly finishedAt: Date | null;
  readonly summary: RunSummary | null;
}

/** Starts a run with all its targets, or not at all. */
export async function startRun(
  store: Store,
  sourceId: number,
  scope: RunScope,
  targets: readonly RunTarget[],
): Promise<number> {
  return store.db.transaction().execute(async (db) => {
    const { id } = await db
      .insertInto('runs')
      .values({ source_id: sourceId, state: 'running', scope: scopeText(scope), started_at: new Date() })
      .returning('id')
      .executeTakeFirstOrThrow();
    for (const chunk of chunksOf(targets, TARGETS_AN_INSERT)) {
      const rows = chunk.map(({ serverId, host, remotes, packageTypes = [] }) => ({
        run_id: id,
        server_id: serverId,
        host,
        remotes: JSON.stringify(remotes),
        package_types: packageTypes.map(storable),
      }));
      await insertMany(db, 'run_targets', rows).execute();
    }
    return id;
  });
}

/** Newest first. */
export async function listRuns(store: Store, limit = 20): Promise<Run[]> {
  return (await selectRuns(store).limit(limit).execute()).map(runOf);
}

/** Newest first. */
export async function unfinishedRuns(store: Store): Promise<Run[]> {
  return (await selectRuns(store).where('state', '=', 'running').execute()).map(runOf);
}

/** Whether a run ever had credentials. What they showed stays in the history and the events. */
export async function hasSignedInRun(store: Store): Promise<boolean> {
  const query = store.db.selectFrom('runs').select('id').where('scope', 'like', '%"signsIn":true%').limit(1);
  return (await query.executeTakeFirst()) !== undefined;
}

export function isSameScope(one: RunScope, other: RunScope): boolean {
  return scopeText(one) === scopeText(other);
}

function selectRuns(store: Store) {
  return store.db
    .selectFrom('runs')
    .innerJoin('sources', 'sources.id', 'runs.source_id')
    .selectAll('runs')
    .select('locator')
    .orderBy('runs.id', 'desc');
}

function scopeText({ limit, only, probe, full, packages, signsIn }: RunScope): string {
  return JSON.stringify({
    limit,
    only,
    probe,
    ...(full && { full }),
    ...(packages && { packages }),
    ...(signsIn && { signsIn }),
  });
}

function runOf(row: Selectable<RunTable> & { locator: string }): Run {
  return {
    id: row.id,
    sourceId: row.source_id,
    source: row.locator,
    state: row.state,
    scope: JSON.parse(row.scope),
    startedAt: row.started_at,
    finishedAt: row.finished_at,
    summary: row.summary === null ? null : JSON.parse(row.summary),
  };
}
