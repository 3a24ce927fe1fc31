import type { Selectable } from 'kysely';
import { type ReportSummary, SUMMARY_COLUMNS, summaryOf } from '../report-summaries.js';
import type { CurrentReportTable } from '../schema.js';

export const SERVER_COLUMNS = [...SUMMARY_COLUMNS, 'tools_complete', 'delisted_at'] as const;

export type ServerRow = Pick<Selectable<CurrentReportTable>, (typeof SERVER_COLUMNS)[number]>;

/** What a search or a lookup gives of a server. */
export interface ServerSummary extends ReportSummary {
  /** The tools were seen on every remote that may have any. Otherwise `capabilities` may lack some. */
  readonly toolsComplete: boolean;
  readonly delistedAt: string | null;
}

export function serverSummaryOf(
  { tools_complete, delisted_at, ...row }: ServerRow,
  now: Date,
): ServerSummary {
  return {
    ...summaryOf(row, now),
    toolsComplete: tools_complete,
    delistedAt: delisted_at?.toISOString() ?? null,
  };
}
