import type { ListedPackage, Remote } from '../../../scoring/observation/listing.js';
import type { PackageReport, Report } from '../../../scoring/report.js';
import { storable } from '../bulk.js';
import { isSameVersion, pinnedVersion, versionIn } from '../queries/package-keys.js';

/** One remote or package, as its listing names it. */
export type ListedEndpoint =
  | { readonly kind: 'remote'; readonly transport: string; readonly url: string }
  | {
      readonly kind: 'package';
      readonly transport: string;
      readonly type: string;
      readonly identifier: string;
      readonly version: string | null;
    };

/** What one remote or package earned by itself. */
export interface EndpointResult
  extends Pick<Report, 'status' | 'score' | 'ceiling' | 'coverage' | 'band' | 'risk' | 'capabilities'> {
  readonly listed: ListedEndpoint;
  readonly reason: string | null;
  readonly toolCount: number | null;
  /** The version of the package that was looked at. */
  readonly checkedVersion?: string;
}

export const NOTHING_SEEN = {
  status: 'not_probed',
  score: null,
  ceiling: null,
  coverage: null,
  band: null,
  risk: 'unknown',
  capabilities: null,
  toolCount: null,
} as const;

/** Like their caps, the risk of these holds for every remote and package of the listing. */
const LISTING_WIDE_FINDINGS: readonly string[] = ['known_malware', 'decoy_read'];

export function listedRemote({ type, url }: Remote): ListedEndpoint {
  return { kind: 'remote', transport: storable(type), url: storable(url) };
}

export function listedPackage({
  registryType,
  identifier,
  version,
  transport,
}: ListedPackage): ListedEndpoint {
  return {
    kind: 'package',
    transport: storable(transport),
    type: storable(registryType),
    identifier: storable(identifier),
    version: version === undefined ? null : storable(version),
  };
}

/** A result for each remote and package of the report's listing, also for those that were not looked at. */
export function endpointResultsOf(report: Report): EndpointResult[] {
  const results = ownResultsOf(report);
  const isListingAtRisk = report.findings.some(({ code }) => LISTING_WIDE_FINDINGS.includes(code));
  return isListingAtRisk ? results.map((result) => ({ ...result, risk: report.risk })) : results;
}

function ownResultsOf(report: Report): EndpointResult[] {
  const [remotes, packages] = [[...report.remotes], [...(report.packages ?? [])]];
  return [
    ...(report.listing?.remotes ?? []).map((remote) => {
      const seen = takeFirst(remotes, ({ url }) => url === remote.url);
      const own = seen
        ? resultOf(seen, seen.url === report.url, report)
        : { ...NOTHING_SEEN, reason: 'skipped' };
      return { listed: listedRemote(remote), ...own };
    }),
    ...(report.listing?.packages ?? []).map((one) => {
      const seen = takeFirst(packages, (record) => isRecordOf(one, record));
      if (!seen) return { listed: listedPackage(one), ...NOTHING_SEEN, reason: 'package_only' };
      const isScored = report.url === null && seen.identifier === report.package?.identifier;
      return {
        listed: listedPackage(one),
        ...resultOf(seen, isScored, report),
        ...(seen.version && { checkedVersion: storable(seen.version) }),
      };
    }),
  ];
}

/** A report gives the ceiling and coverage of its scored endpoint alone. */
function resultOf(seen: Report['remotes'][number] | PackageReport, mayBeScored: boolean, report: Report) {
  const { status, reason, score, toolCount, band = null, risk = 'unknown', capabilities = null } = seen;
  const { ceiling, coverage } = mayBeScored && score === report.score ? report : NOTHING_SEEN;
  const why = reason === undefined ? null : storable(reason);
  return { status, reason: why, score, ceiling, coverage, band, risk, capabilities, toolCount };
}

function isRecordOf({ registryType, identifier, version, transport }: ListedPackage, record: PackageReport) {
  // An image's tag and a bundle's address say which version is meant.
  const pinned = versionIn(identifier) || identifier.includes('://') ? undefined : pinnedVersion(version);
  return (
    record.type === registryType &&
    record.identifier === identifier &&
    (record.transport === 'stdio') === (transport === 'stdio') &&
    (pinned === undefined || isSameVersion(registryType, pinned, record.version))
  );
}

/** A listing may name one address or package twice, and its results are in the same order. */
function takeFirst<Item>(items: Item[], matches: (item: Item) => boolean): Item | undefined {
  const index = items.findIndex(matches);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}
