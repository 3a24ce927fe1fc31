import { digestText } from '../../../scoring/digest.js';
import { hostKey } from '../../net/index.js';
import { listingsOf } from '../../store/listings.js';
import { ownListings } from '../../store/own-listings.js';
import { serversWithPackageResults } from '../../store/runs/package-targets.js';
import type { RunScope } from '../../store/runs/runs.js';
import type { RunTarget } from '../../store/runs/targets.js';
import type { Store } from '../../store/store.js';

interface Candidate {
  readonly serverId: number;
  readonly name: string;
  readonly host: string;
  readonly remotes: readonly { readonly type: string; readonly url: string; readonly origin: string }[];
  readonly packageTypes: readonly string[];
}

/** The servers of a source, and the operator's own, that a run of this scope observes. */
export async function planTargets(store: Store, sourceId: number, scope: RunScope): Promise<RunTarget[]> {
  const candidates: Candidate[] = [];
  const listingsByOrigin = new Map<string, number>();
  // A run without packages has to carry over what an earlier one found of them.
  const withResults = await serversWithPackageResults(store);
  for await (const { serverId, listing } of listingsOfRun(store, sourceId)) {
    const remotes = listing.remotes.map(({ type, url }) => ({
      type,
      url,
      origin: URL.parse(url)?.origin ?? '',
    }));
    const origins = new Set(remotes.map(({ origin }) => origin).filter(Boolean));
    for (const origin of origins) listingsByOrigin.set(origin, (listingsByOrigin.get(origin) ?? 0) + 1);
    if (scope.only !== null && listing.name !== scope.only) continue;
    const reachable = remotes.find(({ origin }) => origin.startsWith('http'));
    candidates.push({
      serverId,
      name: listing.name,
      host: reachable ? hostKey(reachable.origin) : '',
      remotes,
      packageTypes:
        scope.packages || withResults.has(serverId) ? listing.packages.map((one) => one.registryType) : [],
    });
  }

  const chosen = scope.limit === null ? candidates : sampleAcrossHosts(candidates, scope.limit, scope);
  return chosen.map(({ serverId, host, remotes, packageTypes }) => ({
    serverId,
    host,
    packageTypes,
    remotes: remotes.map(({ type, url, origin }) => ({
      type,
      url,
      sharedOrigin: (listingsByOrigin.get(origin) ?? 0) > 1,
    })),
  }));
}

async function* listingsOfRun(store: Store, sourceId: number) {
  const own = await ownListings(store);
  yield* own;
  const ownIds = new Set(own.map(({ serverId }) => serverId));
  for await (const listed of listingsOf(store, sourceId)) if (!ownIds.has(listed.serverId)) yield listed;
}

/**
 * One server of each host, then a second of each, and so on; those with nothing to probe come last.
 * When packages are looked at, the namespace of a server that has only packages counts as its host.
 * Ordering by the digest of the name makes it the same sample each night, and not the top of the alphabet.
 */
function sampleAcrossHosts(candidates: readonly Candidate[], limit: number, scope: RunScope): Candidate[] {
  const takenFrom = new Map<string, number>();
  return candidates
    .map((candidate) => ({ candidate, digest: digestText(candidate.name) }))
    .sort((one, other) => (one.digest < other.digest ? -1 : 1))
    .map(({ candidate }) => {
      const { name, packageTypes } = candidate;
      const host =
        candidate.host || (scope.packages && packageTypes.length > 0 ? `${name.split('/')[0]}/` : '');
      const round = takenFrom.get(host) ?? 0;
      takenFrom.set(host, round + 1);
      return { candidate, round: host === '' ? candidates.length : round };
    })
    .sort((one, other) => one.round - other.round)
    .slice(0, limit)
    .map(({ candidate }) => candidate);
}
