import { sql } from 'kysely';
import { columnList, writableColumns } from '../bulk.js';
import { withdrawExpiredScores } from '../reports/staleness.js';
import type { Database, RunState } from '../schema.js';
import { updateSearchIndex } from '../search/update-index.js';
import type { Store } from '../store.js';
import type { RunSummary } from './run-summary.js';

/** Makes a run's results the current ones, in one step. */
export function publishRun(store: Store, runId: number, summary: RunSummary): Promise<void> {
  return endRun(store, runId, 'published', summary, async (db, now) => {
    await followListings(db, runId, now);
    await replaceCurrentReports(db, runId);
    await renewCurrentReports(db, runId);
    await markStale(db, runId);
    await sql`insert into events (server_id, run_id, at, kind, alert, gained, standing, detail)
      select event.server_id, event.run_id, event.at, event.kind, event.alert, event.gained, event.standing, event.detail
      from staged_results staged, json_populate_recordset(null::events, staged.events) event
      where staged.run_id = ${runId} and staged.events is not null order by event.at`.execute(db);
    await sql`insert into corrections (server_id, run_id, revision, at, reason, detail)
      select fix.server_id, fix.run_id, fix.revision, fix.at, fix.reason, fix.detail
      from staged_results staged, json_populate_recordset(null::corrections, staged.corrections) fix
      where staged.run_id = ${runId} and staged.corrections is not null order by fix.at`.execute(db);
  });
}

/** Publishes nothing of a run that saw our own outage. Its servers keep their last reports, marked stale. */
export function holdRun(store: Store, runId: number, summary: RunSummary): Promise<void> {
  return endRun(store, runId, 'held', summary, async (db, now) => {
    await db
      .updateTable('current_reports')
      .set({ stale: true, last_attempt_at: now, last_attempt_cause: 'run_held' })
      .where('status', '<>', 'not_probed')
      .where('server_id', 'in', stagedServers(db, runId))
      .execute();
    await discardObservations(db, runId);
  });
}

/** Drops an unfinished run that is too old to resume. */
export function abandonRun(store: Store, runId: number): Promise<void> {
  return endRun(store, runId, 'abandoned', null, (db) => discardObservations(db, runId));
}

/** Safe to repeat: a run ends once. */
async function endRun(
  store: Store,
  runId: number,
  state: RunState,
  summary: RunSummary | null,
  apply: (db: Database, now: Date) => Promise<void>,
): Promise<void> {
  await sql`analyze staged_results (run_id, server_id, disposition)`.execute(store.db);
  await store.db.transaction().execute(async (db) => {
    const now = new Date();
    const { numUpdatedRows } = await db
      .updateTable('runs')
      .set({ state, finished_at: now, summary: summary && JSON.stringify(summary) })
      .where('id', '=', runId)
      .where('state', '=', 'running')
      .executeTakeFirstOrThrow();
    if (numUpdatedRows === 0n) return;
    await apply(db, now);
    await withdrawExpiredScores(db, now);
    await db.deleteFrom('staged_results').where('run_id', '=', runId).execute();
    await db.deleteFrom('run_targets').where('run_id', '=', runId).execute();
  });
  // The embedded store has no autovacuum.
  await sql`vacuum staged_results, run_targets, listings`.execute(store.db);
  await sql`vacuum analyze current_reports`.execute(store.db);
  await updateSearchIndex(store.db);
}

async function replaceCurrentReports(db: Database, runId: number): Promise<void> {
  const columns = await writableColumns(db, 'current_reports');
  const replaced = columns.filter((column) => column !== 'server_id' && column !== 'delisted_at');
  // A run that was resumed late must not undo what another has published meanwhile.
  await sql`insert into current_reports as old (${columnList(columns)})
    select ${columnList(columns, 'fresh.')}
    from staged_results staged, json_populate_record(null::current_reports, staged.current_row) fresh
    where staged.run_id = ${runId} and staged.disposition = 'replace' and staged.renews_run_id is null
    on conflict (server_id) do update set (${columnList(replaced)}) = (${columnList(replaced, 'excluded.')})
    where old.observed_at <= excluded.observed_at
      and (excluded.reason is distinct from 'skipped' or old.status = 'not_probed')`.execute(db);
}

/** A row that another run or a rescoring has replaced meanwhile is left as it is. */
async function renewCurrentReports(db: Database, runId: number): Promise<void> {
  await sql`update current_reports old set run_id = staged.run_id, observed_at = staged.attempted_at,
      memory = staged.renewed_memory, status = staged.status,
      stale = false, last_attempt_at = null, last_attempt_cause = null
    from staged_results staged
    where staged.run_id = ${runId} and staged.server_id = old.server_id
      and old.run_id = staged.renews_run_id and old.revision = 0`.execute(db);
}

async function markStale(db: Database, runId: number): Promise<void> {
  await sql`update current_reports old set stale = true,
      last_attempt_at = staged.attempted_at, last_attempt_cause = staged.set_aside,
      status = case when staged.set_aside = 'throttled' then 'throttled' else old.status end
    from staged_results staged
    where staged.run_id = ${runId} and staged.disposition = 'mark_stale'
      and staged.server_id = old.server_id and old.observed_at <= staged.attempted_at`.execute(db);
}

/** A server is delisted while no source lists it. */
async function followListings(db: Database, runId: number, now: Date): Promise<void> {
  await sql`with flipped as (
      update current_reports set delisted_at = case when delisted_at is null then ${now}::timestamptz end
      where (delisted_at is null) <> exists (
        select from listings where listings.server_id = current_reports.server_id and listings.delisted_at is null)
      returning server_id, delisted_at)
    insert into events (server_id, run_id, at, kind, detail)
    select server_id, ${runId}, ${now}, case when delisted_at is null then 'relisted' else 'delisted' end, '{}'
    from flipped`.execute(db);
}

async function discardObservations(db: Database, runId: number): Promise<void> {
  await db
    .deleteFrom('observations')
    .where('run_id', '=', runId)
    .where('server_id', 'in', stagedServers(db, runId))
    .execute();
}

function stagedServers(db: Database, runId: number) {
  return db.selectFrom('staged_results').select('server_id').where('run_id', '=', runId);
}
