import { type RawBuilder, sql } from 'kysely';
import type { Observation } from '../../../scoring/observation/observation.js';
import type { Report } from '../../../scoring/report.js';
import { Blobs, readBlobs, saveBlobs } from '../blobs.js';
import { anyOf, columnList, insertMany, pagesOf, storable } from '../bulk.js';
import { unpackObservations } from '../packing/observation.js';
import { type PackedReport, packReport, unpackReport } from '../packing/report.js';
import type { Database } from '../schema.js';
import { overrideKey, type ServerMemory } from '../server-memory.js';
import type { Store } from '../store.js';
import type { NewCorrection } from './corrections.js';
import { reportColumns } from './current-row.js';

const OBSERVATIONS_A_PAGE = 200;

/** A published observation, and the latest revision of its report. */
export interface Judged {
  readonly serverId: number;
  readonly runId: number;
  readonly revision: number;
  readonly observation: Observation;
  readonly stored: Pick<PackedReport, 'method' | 'digest' | 'nightly'>;
}

export interface Revision {
  readonly of: Judged;
  readonly report: Report;
  /** `null` when only the method's version differs. */
  readonly correction: NewCorrection | null;
}

/** Each server's current observation or, with `history`, all that were published; a page at a time. */
export async function* judgedObservations(store: Store, history: boolean): AsyncGenerator<Judged[]> {
  const keys = history
    ? sql`(select server_id, run_id from observations
        where (select state from runs where runs.id = observations.run_id) = 'published')`
    : sql`current_reports`;
  yield* observationsOf(store, keys, history);
}

/** The observations of these nights, in no fixed order. */
export function judgedNights(
  store: Store,
  nights: readonly Pick<Judged, 'serverId' | 'runId'>[],
): AsyncGenerator<Judged[]> {
  const keys = sql`(select distinct * from unnest(${nights.map(({ serverId }) => serverId)}::integer[],
    ${nights.map(({ runId }) => runId)}::integer[]) as night (server_id, run_id))`;
  return observationsOf(store, keys, true);
}

/** @param history Whether `keys` may hold several nights of one server. */
async function* observationsOf(
  store: Store,
  keys: RawBuilder<unknown>,
  history: boolean,
): AsyncGenerator<Judged[]> {
  interface Row extends Pick<PackedReport, 'method' | 'digest' | 'nightly'> {
    server_id: number;
    run_id: number;
    revision: number;
    report_digest: string;
    report_nightly: string;
  }
  const pages = pagesOf<Row>(async (last) => {
    const after = history
      ? sql`(server_id, run_id) > (${last?.server_id ?? 0}, ${last?.run_id ?? 0})`
      : sql`server_id > ${last?.server_id ?? 0}`;
    const { rows } = await sql<Row>`select page.*, observation.*, report.*
      from (select server_id, run_id from ${keys} as keys where ${after}
        order by server_id, run_id limit ${OBSERVATIONS_A_PAGE}) as page,
      lateral (select digest, nightly from observations
        where server_id = page.server_id and run_id = page.run_id limit 1) as observation,
      lateral (select revision, method, digest as report_digest, nightly as report_nightly from reports
        where server_id = page.server_id and run_id = page.run_id order by revision desc limit 1) as report
      order by server_id, run_id`.execute(store.db);
    return rows;
  });

  for await (const rows of pages) {
    for await (const part of unpackObservations(store.db, rows)) {
      yield part.map(({ row, observation }) => {
        const stored = { method: row.method, digest: row.report_digest, nightly: row.report_nightly };
        return { serverId: row.server_id, runId: row.run_id, revision: row.revision, observation, stored };
      });
    }
  }
}

/** Whether a report says what the stored one does, whatever the method's version. It reads nothing. */
export function saysTheSame(report: Report, { stored }: Judged): boolean {
  const { digest, nightly } = packReport(report, new Blobs());
  return digest === stored.digest && nightly === stored.nightly;
}

/** Loads the stored reports of these observations, and returns the means to read each. */
export async function storedReportReader(
  store: Store,
  all: readonly Judged[],
): Promise<(one: Judged) => Report> {
  const digests = all.map(({ stored }) => stored.digest);
  const rows = digests.length > 0 ? await readBlobs(store.db, digests) : [];
  const bodies = new Map(rows.map(({ digest, body }) => [digest, body]));
  return ({ stored }) => unpackReport({ ...stored, body: bodies.get(stored.digest) ?? '' });
}

/** Adds reports beside those that they revise, with their corrections, all or none. It is safe to repeat. */
export async function addRevisions(store: Store, revisions: readonly Revision[]): Promise<void> {
  if (revisions.length === 0) return;
  const blobs = new Blobs();
  const reports = revisions.map(({ of, report }) => ({ ...keyOfRevision(of), ...packReport(report, blobs) }));
  const at = new Date();

  await store.db.transaction().execute(async (db) => {
    await saveBlobs(db, blobs.unsaved);
    const added = await insertMany(db, 'reports', reports)
      .onConflict((conflict) => conflict.doNothing())
      .returning('revision')
      .execute();
    if (added.length === 0) return;
    const corrections = revisions.flatMap(({ of, correction }) => {
      if (!correction) return [];
      const { reason, ...detail } = correction;
      return { ...keyOfRevision(of), at, reason: storable(reason), detail: JSON.stringify(detail) };
    });
    if (corrections.length > 0) await insertMany(db, 'corrections', corrections).execute();
    await pointCurrentAt(db, revisions);
  });
}

function keyOfRevision({ serverId, runId, revision }: Judged) {
  return { server_id: serverId, run_id: runId, revision: revision + 1 };
}

/** Where a revised report was the published one, publishes its revision. A stale mark stays. */
async function pointCurrentAt(db: Database, revisions: readonly Revision[]): Promise<void> {
  const current = await db
    .selectFrom('current_reports')
    .select(['server_id', 'run_id', 'status', 'stale', 'memory'])
    .where('server_id', '=', anyOf(revisions.map(({ of }) => of.serverId)))
    .execute();
  const byServer = new Map(current.map((row) => [row.server_id, row]));
  const rows = revisions.flatMap(({ of, report }) => {
    const old = byServer.get(of.serverId);
    if (old?.run_id !== of.runId) return [];
    const memory: ServerMemory = JSON.parse(old.memory);
    // With no tools read, no override could apply, and those logged earlier must not be logged again.
    const overrides =
      report.tools === null && !report.declared ? memory.overrides : report.overrides.map(overrideKey);
    const status = old.stale && old.status === 'throttled' ? old.status : report.status;
    return {
      ...keyOfRevision(of),
      ...reportColumns(report),
      status,
      memory: JSON.stringify({ ...memory, overrides }),
    };
  });
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== 'server_id');
  if (columns.length === 0) return;
  await sql`update current_reports
    set (${columnList(columns)}) = (${columnList(columns, 'fresh.')})
    from json_populate_recordset(null::current_reports, ${JSON.stringify(rows)}::text::json) as fresh
    where fresh.server_id = current_reports.server_id`.execute(db);
}
