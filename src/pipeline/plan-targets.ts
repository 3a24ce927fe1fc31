import { digestText } from '../../scoring/digest.js';
import { hostKey } from '../net/index.js';
import { listingsOf } from '../store/listings.js';
import type { RunScope } from '../store/runs/runs.js';
import type { RunTarget } from '../store/runs/targets.js';
import type { Store } from '../store/store.js';

interface Candidate {
  readonly serverId: number;
  readonly name: string;
  readonly host: string;
  readonly remotes: readonly { readonly type: string; readonly url: string; readonly origin: string }[];
}

/** The servers of a source that a run of this scope observes. */
export async function planTargets(store: Store, sourceId: number, scope: RunScope): Promise<RunTarget[]> {
  const candidates: Candidate[] = [];
  const listingsByOrigin = new Map<string, number>();
  for await (const { serverId, listing } of listingsOf(store, sourceId)) {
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
    });
  }

  const chosen = scope.limit === null ? candidates : sampleAcrossHosts(candidates, scope.limit);
  return chosen.map(({ serverId, host, remotes }) => ({
    serverId,
    host,
    remotes: remotes.map(({ type, url, origin }) => ({
      type,
      url,
      sharedOrigin: (listingsByOrigin.get(origin) ?? 0) > 1,
    })),
  }));
}

/**
 * One server of each host, then a second of each, and so on; those with nothing to probe come last.
 * Ordering by the digest of the name makes it the same sample each night, and not the top of the alphabet.
 */
function sampleAcrossHosts(candidates: readonly Candidate[], limit: number): Candidate[] {
  const takenFrom = new Map<string, number>();
  return candidates
    .map((candidate) => ({ candidate, digest: digestText(candidate.name) }))
    .sort((one, other) => (one.digest < other.digest ? -1 : 1))
    .map(({ candidate }) => {
      const round = takenFrom.get(candidate.host) ?? 0;
      takenFrom.set(candidate.host, round + 1);
      return { candidate, round: candidate.host === '' ? candidates.length : round };
    })
    .sort((one, other) => one.round - other.round)
    .slice(0, limit)
    .map(({ candidate }) => candidate);
}
