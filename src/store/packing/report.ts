import type { Report } from '../../../scoring/report.js';
import type { Blobs } from '../blobs.js';
import type { ReportTable } from '../schema.js';

/** The dimensions whose evidence differs between two nights of an unchanged server. */
const MEASURED_DIMENSIONS = new Set(['latency', 'uptime']);

interface Nightly {
  readonly observedAt: string;
  readonly since?: string;
  readonly evidence: Record<string, unknown>;
}

export type PackedReport = Omit<ReportTable, 'server_id' | 'run_id' | 'revision'>;

/** The method is left out of the digest, so a new method that changes nothing stores nothing anew. */
export function packReport(report: Report, blobs: Blobs): PackedReport {
  const { method, status, score, ceiling, coverage, risk, observedAt, drift } = report;
  const evidence: Record<string, unknown> = {};
  const dimensions = report.dimensions.map((dimension) => {
    if (!MEASURED_DIMENSIONS.has(dimension.id) || dimension.evidence === undefined) return dimension;
    evidence[dimension.id] = dimension.evidence;
    return { ...dimension, evidence: null };
  });
  const assessed = drift.state === 'assessed';
  const body: Report = {
    ...report,
    observedAt: '',
    method: '',
    dimensions,
    drift: assessed ? { ...drift, since: '' } : drift,
  };
  const nightly: Nightly = { observedAt, since: assessed ? drift.since : undefined, evidence };
  return {
    method,
    status,
    score,
    ceiling,
    coverage,
    risk,
    digest: blobs.put(body),
    nightly: JSON.stringify(nightly),
  };
}

/** @param row A `reports` row with the `body` of its blob. */
export function unpackReport(row: { method: string; nightly: string; body: string }): Report {
  const report = JSON.parse(row.body) as Report;
  const { observedAt, since = '', evidence } = JSON.parse(row.nightly) as Nightly;
  report.observedAt = observedAt;
  report.method = row.method;
  if (report.drift.state === 'assessed') report.drift.since = since;
  for (const dimension of report.dimensions) {
    if (Object.hasOwn(evidence, dimension.id)) dimension.evidence = evidence[dimension.id];
  }
  return report;
}
