import type { Selectable } from 'kysely';
import type { Report } from '../../../scoring/report.js';
import { pagesOf } from '../bulk.js';
import type { CurrentReportTable } from '../schema.js';
import type { Store } from '../store.js';
import { withdrawIfExpired } from './staleness.js';

const SUMMARIES_A_PAGE = 5000;

export const SUMMARY_COLUMNS = [
  'name',
  'title',
  'description',
  'status',
  'reason',
  'score',
  'ceiling',
  'coverage',
  'band',
  'risk',
  'capabilities',
  'tool_count',
  'stale',
  'observed_at',
] as const;

type SummaryRow = Pick<Selectable<CurrentReportTable>, (typeof SUMMARY_COLUMNS)[number]>;

/** What a list shows of a report. */
export interface ReportSummary
  extends Pick<
    Report,
    | 'name'
    | 'status'
    | 'score'
    | 'ceiling'
    | 'coverage'
    | 'band'
    | 'risk'
    | 'capabilities'
    | 'stale'
    | 'observedAt'
  > {
  readonly title: string | null;
  readonly description: string | null;
  readonly reason: string | null;
  readonly toolCount: number | null;
}

export function summaryOf({ tool_count, observed_at, ...rest }: SummaryRow, now: Date): ReportSummary {
  return withdrawIfExpired({ ...rest, toolCount: tool_count, observedAt: observed_at.toISOString() }, now);
}

/** A summary of each listed server, by name. It reads no report, so it is quick on any store. */
export async function* listSummaries(store: Store, now = new Date()): AsyncGenerator<ReportSummary> {
  const pages = pagesOf<SummaryRow>((last) =>
    store.db
      .selectFrom('current_reports')
      .select(SUMMARY_COLUMNS)
      .where('delisted_at', 'is', null)
      .where('name', '>', last?.name ?? '')
      .orderBy('name')
      .limit(SUMMARIES_A_PAGE)
      .execute(),
  );
  for await (const page of pages) for (const row of page) yield summaryOf(row, now);
}
