import { sql } from 'kysely';
import type { Level } from '../../../scoring/diff/change.js';
import type { Report } from '../../../scoring/report.js';
import { Blobs, splitByBytes } from '../blobs.js';
import { restoreReport } from '../packing/report.js';
import type { Store } from '../store.js';
import { cursorId, DEFAULT_PAGE_SIZE, type Page, type PageRequest, pageOf, readCursor } from './paging.js';
import { serverIdOf } from './server-filter.js';

/** One observation of a server, as it is judged now. */
export interface HistoryEntry
  extends Pick<
    Report,
    'observedAt' | 'method' | 'status' | 'score' | 'ceiling' | 'coverage' | 'band' | 'risk'
  > {
  readonly runId: number;
  /** 0 as first published; each rescoring adds one. */
  readonly revision: number;
  readonly reason: string | null;
  readonly toolCount: number | null;
  /** Why it moved no published score: `throttled`, or a fault of ours. */
  readonly setAside: string | null;
  /** How the tools compared with the last ones seen, or why they were not compared. */
  readonly drift:
    | {
        readonly state: 'assessed';
        readonly level: Level /** Every escalation of that night is withdrawn. */;
        readonly withdrawn?: true;
      }
    | { readonly state: 'not_assessed'; readonly reason: string };
}

/** A server's observations in published runs, newest first. */
export async function getHistory(
  store: Store,
  name: string,
  { limit = DEFAULT_PAGE_SIZE, cursor }: PageRequest = {},
): Promise<Page<HistoryEntry>> {
  const before = readCursor(cursorId, cursor);
  const rows = await store.db
    .selectFrom('reports')
    .innerJoin('observations', (join) =>
      join
        .onRef('observations.server_id', '=', 'reports.server_id')
        .onRef('observations.run_id', '=', 'reports.run_id'),
    )
    .innerJoin('runs', 'runs.id', 'reports.run_id')
    .distinctOn('reports.run_id')
    .select(['reports.run_id', 'revision', 'method', 'reports.digest', 'reports.nightly'])
    .select(['observed_at', 'set_aside'])
    .select(
      sql<boolean | null>`(select bool_and(standing = '{}') from events where kind = 'tools_changed'
        and server_id = reports.server_id and run_id = reports.run_id)`.as('withdrawn'),
    )
    .where('reports.server_id', '=', serverIdOf(name))
    .where('runs.state', '=', 'published')
    .$if(before !== undefined, (query) => query.where('reports.run_id', '<', before ?? 0))
    .orderBy('reports.run_id', 'desc')
    .orderBy('revision', 'desc')
    .limit(limit + 1)
    .execute();

  const page = pageOf(rows, limit, (row) => row.run_id);
  const items: HistoryEntry[] = [];
  for (const part of await splitByBytes(store.db, page.items, ({ digest }) => ({ digests: [digest] }))) {
    const blobs = new Blobs();
    await blobs.load(
      store.db,
      part.map(({ digest }) => digest),
    );
    for (const row of part) {
      items.push({
        runId: row.run_id,
        revision: row.revision,
        observedAt: row.observed_at.toISOString(),
        method: row.method,
        setAside: row.set_aside,
        ...outlineOf(restoreReport(blobs.get(row.digest), row), row.withdrawn),
      });
    }
  }
  return { ...page, items };
}

function outlineOf(
  { status, reason, score, ceiling, coverage, band, risk, tools, drift }: Report,
  isWithdrawn: boolean | null,
) {
  return {
    ...{ status, reason: reason ?? null, score, ceiling, coverage, band, risk },
    toolCount: tools?.length ?? null,
    drift:
      drift.state === 'assessed'
        ? {
            state: drift.state,
            level: drift.level,
            ...(isWithdrawn && drift.level === 'escalation' && { withdrawn: true as const }),
          }
        : drift,
  };
}
