import type { Listing } from '../../../scoring/observation/listing.js';
import type { Observation } from '../../../scoring/observation/observation.js';
import type { Report } from '../../../scoring/report.js';
import type { Blobs } from '../blobs.js';
import { anyOf, insertMany, storable } from '../bulk.js';
import type { NewCorrection } from '../corrections.js';
import { reportColumns } from '../current-row.js';
import type { NewEvent } from '../events.js';
import { packObservation } from '../packing/observation.js';
import { packReport } from '../packing/report.js';
import type { Database, Disposition, StagedResultTable } from '../schema.js';
import { NO_MEMORY, type ServerMemory } from '../server-memory.js';
import type { Store } from '../store.js';
import type { Run } from './runs.js';

/** What is stored of a server before its new result is judged. */
export interface ServerContext {
  readonly listing: Listing;
  readonly memory: ServerMemory;
}

export interface RunResult {
  readonly serverId: number;
  readonly disposition: Disposition;
  readonly observation: Observation;
  readonly report: Report;
  /** Why it moves no published score: `throttled`, or a fault of ours. */
  readonly setAside: string | null;
  readonly wasUp: boolean;
  /** It failed in a way that a second try might overturn. */
  readonly failed: boolean;
  readonly memory: ServerMemory;
  readonly events: readonly NewEvent[];
  readonly corrections: readonly NewCorrection[];
}

export async function serverContexts(
  store: Store,
  run: Pick<Run, 'sourceId'>,
  serverIds: readonly number[],
): Promise<Map<number, ServerContext>> {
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
    ])
    .where('source_id', '=', run.sourceId)
    .where('server_id', '=', anyOf(serverIds))
    .execute();
  return new Map(
    rows.map((row) => [
      row.server_id,
      { listing: JSON.parse(row.listing), memory: row.memory === null ? NO_MEMORY : JSON.parse(row.memory) },
    ]),
  );
}

/**
 * Saves results unpublished, all or none, and returns the ids of the servers saved. It is safe to repeat:
 * a server that has a result in this run keeps it, and a run that has ended takes no more.
 */
export async function stageResults(
  store: Store,
  runId: number,
  results: readonly RunResult[],
  blobs: Blobs,
): Promise<Set<number>> {
  if (results.length === 0) return new Set();
  const staged = results.map((result) => stagedRow(runId, result));
  const history = results
    .filter(({ disposition }) => disposition !== 'keep')
    .map((result) => historyRows(runId, result, blobs));

  return store.db.transaction().execute(async (db) => {
    if (!(await isRunning(db, runId))) return new Set<number>();
    const inserted = await insertMany(db, 'staged_results', staged)
      .onConflict((conflict) => conflict.doNothing())
      .returning('server_id')
      .execute();
    const saved = new Set(inserted.map(({ server_id }) => server_id));
    const fresh = history.filter(({ observation }) => saved.has(observation.server_id));
    await blobs.save(db);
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

function historyRows(runId: number, { serverId, observation, report, setAside }: RunResult, blobs: Blobs) {
  const key = { server_id: serverId, run_id: runId };
  return {
    observation: {
      ...key,
      observed_at: new Date(observation.observedAt),
      set_aside: setAside && storable(setAside),
      ...packObservation(observation, blobs),
    },
    report: { ...key, revision: 0, ...packReport(report, blobs) },
  };
}

function stagedRow(runId: number, result: RunResult): StagedResultTable {
  const { report, events, corrections } = result;
  const key = { server_id: result.serverId, run_id: runId };
  const at = new Date(result.observation.observedAt);
  const setAside = result.setAside && storable(result.setAside);
  const currentRow = {
    ...key,
    revision: 0,
    ...reportColumns(report),
    stale: false,
    last_attempt_at: setAside ? at : null,
    last_attempt_cause: setAside,
    delisted_at: null,
    memory: JSON.stringify(result.memory),
  };
  return {
    ...key,
    disposition: result.disposition,
    status: report.status,
    reason: currentRow.reason,
    band: report.band,
    tools_listed: Boolean(report.tools?.length),
    attempted_at: at,
    set_aside: setAside,
    was_up: result.wasUp,
    failed: result.failed,
    current_row: result.disposition === 'replace' ? currentRow : null,
    events: orNull(
      events.map(({ kind, alert, ...detail }) => ({
        ...key,
        at,
        kind,
        alert,
        detail: JSON.stringify(detail),
      })),
    ),
    corrections: orNull(
      corrections.map(({ reason, ...detail }) => ({
        ...key,
        revision: 0,
        at,
        reason: storable(reason),
        detail: JSON.stringify(detail),
      })),
    ),
  };
}

function orNull<Item>(items: Item[]): Item[] | null {
  return items.length > 0 ? items : null;
}
