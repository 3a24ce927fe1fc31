import type { Selectable } from 'kysely';
import { highestRisk } from '../../../classifier/risk.js';
import { CAPABILITIES } from '../../../classifier/types.js';
import { isDead } from '../../../scoring/status.js';
import type { EndpointResult } from '../reports/endpoint-results.js';
import { type ReportSummary, SUMMARY_COLUMNS, summaryOf } from '../reports/report-summaries.js';
import type { CurrentReportTable } from '../schema.js';

export const SERVER_COLUMNS = [...SUMMARY_COLUMNS, 'tools_complete', 'delisted_at'] as const;

export type ServerRow = Pick<Selectable<CurrentReportTable>, (typeof SERVER_COLUMNS)[number]>;

/** What a search or a lookup gives of a server. */
export interface ServerSummary extends ReportSummary {
  /** The tools were seen on every package, and on every remote that is not dead. Otherwise `capabilities` may lack some. */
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

/**
 * A server's summary, cut down to some of its remotes and packages: the status and score of `lead`, and the
 * risk and capabilities of `all`. Throttling and a withdrawn score hold for the whole listing.
 */
export function summaryOfEndpoints(
  server: ServerSummary,
  lead: EndpointResult,
  all: readonly EndpointResult[],
): ServerSummary {
  const isWithdrawn = server.stale && server.score === null;
  const { score, ceiling, coverage, band } = isWithdrawn ? server : lead;
  const isThrottled = server.stale && server.status === 'throttled' && lead.listed.kind === 'remote';
  const lists = all.flatMap(({ capabilities }) => (capabilities ? [capabilities] : []));
  const risks = all
    .filter(({ status, risk }) => !isDead(status) || risk !== 'unknown')
    .map(({ risk }) => risk);
  return {
    ...server,
    status: isThrottled ? 'throttled' : lead.status,
    reason: lead.reason,
    ...{ score, ceiling, coverage, band },
    risk: highestRisk(risks),
    capabilities: lists.length > 0 ? CAPABILITIES.filter((one) => lists.flat().includes(one)) : null,
    toolCount: lead.toolCount,
    toolsComplete: lists.length === all.length,
  };
}
