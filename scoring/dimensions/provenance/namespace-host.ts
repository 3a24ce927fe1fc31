import * as tldts from 'tldts';
import { defineDimension } from '../../engine/define-dimension.js';
import type { Listing } from '../../observation/listing.js';
import { examplesOf, shortName } from '../../quote.js';
import { LISTING_ALONE } from '../zero-points.js';

const GITHUB_NAMESPACE = 'io.github.';
const FIX = 'Publish under the namespace of the domain that serves the remote, which the registry verifies.';

export const namespaceHost = defineDimension({
  id: 'namespace_host',
  title: 'Namespace against host',
  checks: "The listing's remotes are on the domain whose ownership its namespace proves.",
  basis: 'Our judgement: the registry verifies a namespace, and anyone can list any URL under their own.',
  blindSpot: 'One owner may have several domains.',
  reads: ['remotesListing'],
  claim: 'always',
  ...LISTING_ALONE,
  outcomes: {
    same_domain: { points: 4, means: "Every remote is on the namespace's domain." },
    same_account: {
      points: 3,
      means: 'The namespace is a GitHub account that also owns the listed repository.',
      fix: FIX,
    },
    unlinked: { points: 1, means: 'Nothing in the listing ties the namespace to the host.', fix: FIX },
  },
  judge({ remotesListing: listing }) {
    const [namespace = ''] = listing.name.toLowerCase().split('/');
    const domain = namespace.split('.').reverse().join('.');
    const { getHostname } = tldts;
    const hosts = listing.remotes.map(({ url }) => getHostname(url.replace(/\{[^{}]*\}/g, 'x')) ?? '');
    const evidence = { domain: shortName(domain), hosts: examplesOf(hosts) };
    const site = siteOf(domain);
    const owned = hosts.length > 0 && hosts.every((host) => siteOf(host) === site);
    if (owned) return { outcome: 'same_domain', evidence };
    return { outcome: ownsRepository(namespace, listing) ? 'same_account' : 'unlinked', evidence };
  },
});

/** Two customers' subdomains on one hosting platform count as different sites. */
function siteOf(host: string): string {
  return tldts.getDomain(host, { allowPrivateDomains: true }) ?? host;
}

function ownsRepository(namespace: string, { repository }: Listing): boolean {
  const owner = /^https?:\/\/(?:www\.)?github\.com\/([^/]+)\//i.exec(repository?.url ?? '')?.[1];
  return owner !== undefined && namespace === GITHUB_NAMESPACE + owner.toLowerCase();
}
