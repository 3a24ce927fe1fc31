import { sql } from 'kysely';
import type { Observation, RecordedObservation } from '../../../scoring/observation/observation.js';
import type { LabelOverride, Report } from '../../../scoring/report.js';
import { firstThatFit, pagesOf, storable } from '../bulk.js';
import { unpackObservations } from '../packing/observation.js';
import { restoreReport, unpackReport } from '../packing/report.js';
import { changeReportText } from '../packing/report-text.js';
import type { Store } from '../store.js';
import { type PublishedRow, publishedRow } from './published-row.js';
import { asPublished } from './staleness.js';

const REPORTS_A_PAGE = 200;

/** What `assay replay` needs to recompute a published report. */
export interface ReplayBundle<Kept = RecordedObservation> {
  /** The method that the report was published under. */
  readonly method: string;
  readonly observation: Kept;
  readonly overrides: LabelOverride[];
}

/** A server's published report, a delisted one's too. */
export async function getReport(store: Store, name: string, now = new Date()): Promise<Report | null> {
  const row = await publishedRow(store, name);
  return row ? asPublished(unpackReport(row), row, now) : null;
}

/** The same as JSON, most of which is passed on as it is stored. */
export async function getReportJson(store: Store, name: string, now = new Date()): Promise<string | null> {
  const row = await publishedRow(store, name);
  return row ? changeReportText(row.body, (body) => asPublished(restoreReport(body, row), row, now)) : null;
}

/** The published report of each listed server, by name. */
export async function* listReports(store: Store, now = new Date()): AsyncGenerator<Report> {
  const query = selectCurrentReports(store)
    .select(sql`octet_length(blobs.body)`.as('bytes'))
    .where('delisted_at', 'is', null)
    .orderBy('name')
    .limit(REPORTS_A_PAGE);
  type Row = PublishedRow & { name: string };
  const pages = pagesOf<Row>(async (last) => {
    const page = firstThatFit<Row>(query.where('name', '>', last?.name ?? ''), sql`name`);
    return (await page.execute(store.db)).rows;
  });
  for await (const page of pages) for (const row of page) yield asPublished(unpackReport(row), row, now);
}

/** The observation behind a server's published score, with the overrides that were applied to it. */
export async function getReplayBundle(store: Store, name: string): Promise<ReplayBundle<Observation> | null> {
  const row = await selectCurrentReports(store)
    .innerJoin('observations', (join) =>
      join
        .onRef('observations.server_id', '=', 'current.server_id')
        .onRef('observations.run_id', '=', 'current.run_id'),
    )
    .select(['observations.digest', 'observations.nightly as observationNightly'])
    .where('name', '=', storable(name))
    .executeTakeFirst();
  if (!row) return null;
  const overrides = unpackReport(row).overrides.map(({ tool: _tool, ...override }) => override);
  const packed = { digest: row.digest, nightly: row.observationNightly };
  for await (const [unpacked] of unpackObservations(store.db, [packed])) {
    if (unpacked) return { method: row.method, observation: unpacked.observation, overrides };
  }
  return null;
}

/** Rows for `asPublished(unpackReport(row), row, now)`. */
function selectCurrentReports(store: Store) {
  return store.db
    .selectFrom('current_reports as current')
    .innerJoin('reports', (join) =>
      join
        .onRef('reports.server_id', '=', 'current.server_id')
        .onRef('reports.run_id', '=', 'current.run_id')
        .onRef('reports.revision', '=', 'current.revision'),
    )
    .innerJoin('blobs', 'blobs.digest', 'reports.digest')
    .select([
      'current.name',
      'current.status',
      'current.stale',
      'current.last_attempt_at',
      'current.last_attempt_cause',
      'current.delisted_at',
      'reports.method',
      'reports.nightly',
      'blobs.body',
    ]);
}
