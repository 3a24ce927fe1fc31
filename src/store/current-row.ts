import type { Report } from '../../scoring/report.js';
import { storable } from './bulk.js';
import type { CurrentReportTable } from './schema.js';

/** An index entry holds about 2,700 bytes, and a character may take three. */
const MAX_KEY_LENGTH = 800;

/** The columns of `current_reports` that a report decides. */
export function reportColumns(report: Report) {
  const { listing } = report;
  const keys = (values: readonly string[]) => [
    ...new Set(values.filter((value) => value.length <= MAX_KEY_LENGTH).map(storable)),
  ];
  return {
    name: report.name,
    observed_at: new Date(report.observedAt),
    title: listing?.title === undefined ? null : storable(listing.title),
    description: listing?.description === undefined ? null : storable(listing.description),
    status: report.status,
    reason: report.reason === undefined ? null : storable(report.reason),
    score: report.score,
    ceiling: report.ceiling,
    coverage: report.coverage,
    band: report.band,
    risk: report.risk,
    tool_count: report.tools?.length ?? null,
    capabilities: report.capabilities,
    findings: keys(report.findings.map(({ code }) => code)),
    urls: keys(listing?.remotes.map(({ url }) => url) ?? []),
    packages: keys(listing?.packages.map(({ identifier }) => identifier) ?? []),
  } satisfies Partial<CurrentReportTable>;
}
