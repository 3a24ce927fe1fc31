import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import type { Report } from '../../../scoring/report.js';
import { isDead } from '../../../scoring/status.js';
import { storable } from '../bulk.js';
import { endpointKey } from '../queries/endpoint-key.js';
import { packageKeys } from '../queries/package-keys.js';
import type { CurrentReportTable } from '../schema.js';
import { endpointResultsOf } from './endpoint-results.js';

/** An index entry holds about 2,700 bytes, and a character may take three. */
const MAX_KEY_LENGTH = 800;

/** For `listings`: the digest that `listing_digest` holds while this listing is the one that was judged. */
export const DIGEST_OF_LISTING = sql<string>`encode(sha256(convert_to(listing, 'UTF8')), 'hex')`;

/** The columns of `current_reports` that a report decides. */
export function reportColumns(report: Report) {
  const { listing } = report;
  const endpoints = endpointResultsOf(report);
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
    urls: keys(listing?.remotes.map(({ url }) => endpointKey(url)) ?? []),
    packages: keys(listing?.packages.flatMap((one) => packageKeys(one.identifier, one.registryType)) ?? []),
    package_count: listing?.packages.length ?? 0,
    package_outcomes: report.packages?.map(({ outcome }) => outcome) ?? null,
    tools_complete:
      report.capabilities !== null &&
      endpoints.every(
        ({ listed, status, toolCount }) => toolCount !== null || (listed.kind === 'remote' && isDead(status)),
      ),
    endpoints,
    listing_digest: listing && createHash('sha256').update(JSON.stringify(listing)).digest('hex'),
    listing_version: listing?.version === undefined ? null : storable(listing.version),
    listing_updated_ms: Date.parse(listing?.updatedAt ?? listing?.publishedAt ?? '') || 0,
  } satisfies Partial<CurrentReportTable>;
}
