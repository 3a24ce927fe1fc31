import type { DimensionResult, PackageReport, Report } from '../../../scoring/report.js';
import { MOVING_DIMENSIONS, type MovingParts } from '../../../scoring/unchanged.js';
import { CATEGORY_IDS } from '../../../scoring/weights.js';
import type { Blobs } from '../blobs.js';
import type { ReportTable } from '../schema.js';
import { markFixedParts } from './report-text.js';

const MOVING_IDS = new Set<string>(MOVING_DIMENSIONS.map(({ id }) => id));
const BLANK_DRIFT: Report['drift'] = { state: 'not_assessed', reason: '' };

/** What moves with those dimensions. Each list of numbers is in the order of the report's own list. */
interface Nightly extends Pick<Report, 'observedAt' | 'carried' | 'score' | 'ceiling' | 'coverage' | 'band'> {
  readonly categories: (number | null)[];
  readonly remotes: (number | null)[];
  readonly gains: number[];
  readonly dimensions: DimensionResult[];
  /** Left in the blob when it lists changes. */
  readonly drift?: Report['drift'];
  /** That of `package`, and then those of `packages`. */
  readonly packages?: PackageNightly[];
}

type PackageNightly = Pick<PackageReport, 'score' | 'band' | 'checkedAt'>;

export type PackedReport = Omit<ReportTable, 'server_id' | 'run_id' | 'revision'>;

/** The method is left out of the digest, so a new method that changes nothing stores nothing anew. */
export function packReport(report: Report, blobs: Blobs): PackedReport {
  const { method, status, score, ceiling, coverage, band, risk, observedAt, drift } = report;
  const hasChanges = drift.state === 'assessed' && drift.changes.length > 0;
  const nightly: Nightly = {
    ...{ observedAt, score, ceiling, coverage, band },
    carried: report.carried,
    categories: report.categories.map((category) => category.score),
    remotes: report.remotes.map((remote) => remote.score),
    gains: report.fixes.map(({ gain }) => gain),
    dimensions: report.dimensions.filter(({ id }) => MOVING_IDS.has(id)),
    drift: hasChanges ? undefined : drift,
    packages:
      report.package &&
      [report.package, ...(report.packages ?? [])].map(({ score, band, checkedAt }) => ({
        score,
        band,
        checkedAt,
      })),
  };
  const body = withNightly(report, '', blanked(nightly));
  return {
    ...{ method, status, score, ceiling, coverage, risk },
    digest: blobs.putLines(markFixedParts(body, (id) => nightly.dimensions.some((one) => one.id === id))),
    nightly: JSON.stringify(nightly),
  };
}

/** The blobs that `renewReport` needs: the report's own if that lists changes, which have to be taken out. */
export function blobsToRenew({ digest, nightly }: PackedReport): string[] {
  return (JSON.parse(nightly) as Nightly).drift ? [] : [digest];
}

/** Tonight's report of an unchanged server, made from the last one. It is just what `packReport` would give. */
export function renewReport(last: PackedReport, moving: MovingParts, blobs: Blobs): PackedReport {
  const { observedAt, carried, dimensions, drift } = moving;
  const before: Nightly = JSON.parse(last.nightly);
  const { score, ceiling, coverage, band, remotes, gains, packages } = before;
  const categories = before.categories.map((old, index) => {
    const moved = moving.categories.find(({ id }) => id === CATEGORY_IDS[index]);
    return moved && score !== null ? moved.score : old;
  });
  const nightly: Nightly = {
    ...{ observedAt, score, ceiling, coverage, band, carried },
    ...{ categories, remotes, gains, dimensions, drift, packages },
  };
  if (before.drift) return { ...last, nightly: JSON.stringify(nightly) };
  return packReport(withNightly(blobs.get(last.digest), last.method, nightly), blobs);
}

/** @param row A `reports` row with the `body` of its blob. */
export function unpackReport(row: { method: string; nightly: string; body: string }): Report {
  return restoreReport(JSON.parse(row.body), row);
}

/** The same for a blob that is parsed already, which it leaves as it is. */
export function restoreReport(body: Report, row: { method: string; nightly: string }): Report {
  return withNightly(body, row.method, JSON.parse(row.nightly));
}

function blanked({ dimensions, drift, packages }: Nightly): Nightly {
  return {
    ...{ observedAt: '', carried: undefined, score: null, ceiling: null, coverage: null, band: null },
    ...{ categories: [], remotes: [], gains: [] },
    dimensions: dimensions.map(({ id }) => ({ id, state: 'excluded', points: null })),
    drift: drift && BLANK_DRIFT,
    packages: packages?.map(() => ({ score: null, band: null, checkedAt: '' })),
  };
}

function withNightly(report: Report, method: string, nightly: Nightly): Report {
  const { categories, remotes, gains, dimensions, packages, drift = report.drift, ...totals } = nightly;
  return {
    ...report,
    ...totals,
    method,
    drift,
    categories: report.categories.map((one, index) => ({ ...one, score: categories[index] ?? null })),
    remotes: report.remotes.map((one, index) => ({ ...one, score: remotes[index] ?? null })),
    ...(report.package && {
      package: { ...report.package, ...packages?.[0] },
      packages: report.packages?.map((one, index) => ({ ...one, ...packages?.[index + 1] })),
    }),
    fixes: report.fixes.map((one, index) => ({ ...one, gain: gains[index] ?? 0 })),
    dimensions: report.dimensions.map((one) => dimensions.find(({ id }) => id === one.id) ?? one),
  };
}
