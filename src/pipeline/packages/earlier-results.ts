import { isDeepStrictEqual } from 'node:util';
import { hasMalware } from '../../../scoring/engine/caps.js';
import { packageName, packageOf } from '../../../scoring/observation/endpoint-key.js';
import type { ListedPackage } from '../../../scoring/observation/listing.js';
import type { Endpoint, Observation, ProbedEndpoint } from '../../../scoring/observation/observation.js';
import type { PackageRecord } from '../../../scoring/observation/package.js';
import { unattemptedProbes } from '../../../scoring/observation/probes.js';
import { decoyReadsOf } from '../../../scoring/packages/decoy-reads.js';

export type PackageEndpoint = ProbedEndpoint & { readonly package: PackageRecord };

/** What the published observation says of a package that is listed tonight. */
export interface EarlierResult {
  /** At any version. */
  readonly endpoint: PackageEndpoint;
  /** The same, when the package's entry in the listing has not changed since. */
  readonly reusable: PackageEndpoint | undefined;
  /** Its malware records and decoy reads without its tools, so that they hold their cap and earn no score. */
  readonly evidence: PackageEndpoint | undefined;
}

export function nameOfListed({ registryType: type, identifier }: ListedPackage): string {
  return packageName({ type, identifier });
}

export function earlierResultOf(
  listed: ListedPackage,
  published: Observation | undefined,
): EarlierResult | undefined {
  if (!published) return undefined;
  const results = published.endpoints.filter(
    (one): one is PackageEndpoint =>
      one.probed && one.package !== undefined && packageName(one.package) === nameOfListed(listed),
  );
  // A listing may offer one package several times. With a result for each, they are in the same order.
  const entries =
    published.listing?.packages.filter((one) => nameOfListed(one) === nameOfListed(listed)) ?? [];
  const place = entries.findIndex((entry) => isDeepStrictEqual(entry, listed));
  const same = entries.length === results.length ? results[place] : undefined;
  const endpoint = same ?? results.find((one) => evidenceOf(published, one)) ?? results[0];
  if (!endpoint) return undefined;
  const isOnlyEvidence = same?.package.outcome === 'started' && same.probes.handshake.state === 'missing';
  return { endpoint, reusable: isOnlyEvidence ? undefined : same, evidence: evidenceOf(published, endpoint) };
}

/** Tonight's result, unless it would lift a cap without having looked at what the cap was for. */
export function keepingEvidence(tonight: Endpoint, earlier: EarlierResult | undefined): Endpoint {
  if (!earlier?.evidence || hasMalware(tonight)) return tonight;
  const looked = hasMalware(earlier.evidence)
    ? packageOf(tonight)?.advisories
    : packageOf(tonight)?.behaviour;
  return looked ? tonight : earlier.evidence;
}

function evidenceOf(published: Observation, endpoint: PackageEndpoint): PackageEndpoint | undefined {
  const decoys = decoyReadsOf(published, endpoint);
  if (decoys.length === 0 && !hasMalware(endpoint)) return undefined;
  // Only the reads that counted: its tools' names may be what excused the others.
  const behaviour = endpoint.package.behaviour && { ...endpoint.package.behaviour, decoys };
  return { ...endpoint, probes: unattemptedProbes(false), package: { ...endpoint.package, behaviour } };
}
