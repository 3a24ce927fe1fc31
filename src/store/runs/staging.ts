import { sql } from 'kysely';
import { saveBlobs } from '../blobs.js';
import { anyOf, insertMany } from '../bulk.js';
import { isListingOfRun } from '../own-listings.js';
import type { PackedReport } from '../packing/report.js';
import type { CurrentReportTable, Database } from '../schema.js';
import type { Store } from '../store.js';
import type { PackedResults } from './pack-results.js';
import type { Run } from './runs.js';

/** What is stored of a server before its new result is judged, as JSON text. */
export interface StoredContext {
  readonly listing: string;
  readonly memory: string | null;
  /** A `PublishedResult`; `null` when there is none, or it is stale or has been rescored. */
  readonly published?: string | null;
}

/** What an unchanged server's next result repeats of the published one. */
export interface PublishedResult
  extends Pick<CurrentReportTable, 'run_id' | 'reason' | 'band' | 'tool_count' | 'package_outcomes'> {
  readonly report: PackedReport;
}

const PUBLISHED_RESULT = sql<string | null>`(
  select json_build_object('run_id', run_id, 'reason', reason, 'band', band, 'tool_count', tool_count,
    'package_outcomes', package_outcomes, 'report', (
      select to_json(report) from (
        select method, status, score, ceiling, coverage, risk, digest, nightly from reports
        where (server_id, run_id, revision) = (known.server_id, known.run_id, 0)) report))::text
  from current_reports known where server_id = listings.server_id and revision = 0 and not stale)`;

export async function serverContexts(
  store: Store,
  run: Pick<Run, 'sourceId'>,
  serverIds: readonly number[],
): Promise<Map<number, StoredContext>> {
  const rows = await store.db
    .selectFrom('listings')
    .select((query) => [
      'server_id',
      'listing',
      query
        .selectFrom('current_reports')
        .select('memory')
        .whereRef('current_reports.server_id', '=', 'listings.server_id')
        .as('memory'),
      PUBLISHED_RESULT.as('published'),
    ])
    .where(isListingOfRun(run.sourceId))
    .where('server_id', '=', anyOf(serverIds))
    .execute();
  return new Map(rows.map(({ server_id, ...context }) => [server_id, context]));
}

/**
 * Saves results unpublished, all or none, and returns the ids of the servers saved. It is safe to repeat:
 * a server that has a result in this run keeps it, and a run that has ended takes no more.
 */
export async function stageResults(
  store: Store,
  runId: number,
  { staged, history, blobs }: PackedResults,
): Promise<Set<number>> {
  if (staged.length === 0) return new Set();
  return store.db.transaction().execute(async (db) => {
    if (!(await isRunning(db, runId))) return new Set<number>();
    const inserted = await insertMany(db, 'staged_results', staged)
      .onConflict((conflict) => conflict.doNothing())
      .returning('server_id')
      .execute();
    const saved = new Set(inserted.map(({ server_id }) => server_id));
    const fresh = history.filter(({ observation }) => saved.has(observation.server_id));
    await saveBlobs(db, blobs);
    if (fresh.length === 0) return saved;
    await insertMany(
      db,
      'observations',
      fresh.map(({ observation }) => observation),
    ).execute();
    await insertMany(
      db,
      'reports',
      fresh.map(({ report }) => report),
    ).execute();
    return saved;
  });
}

/** The lock makes publishing wait for this transaction, and a later one see that the run has ended. */
async function isRunning(db: Database, runId: number): Promise<boolean> {
  const run = await db
    .selectFrom('runs')
    .select('state')
    .where('id', '=', runId)
    .forShare()
    .executeTakeFirst();
  return run?.state === 'running';
}
