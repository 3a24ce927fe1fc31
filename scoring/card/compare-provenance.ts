import type { Listing } from '../observation/listing.js';
import type { ProbedEndpoint } from '../observation/observation.js';
import { clip } from '../quote.js';
import type { Provenance } from '../report.js';
import { identityOf, type ServerIdentity } from './identity.js';
import { selectCard } from './select-card.js';

const MAX_VALUE_LENGTH = 300;
const GENERIC_TITLE_WORDS = new Set(['mcp', 'server', 'the', 'official']);

interface Field {
  readonly field: Exclude<keyof ServerIdentity, 'name'>;
  readonly agree: (first: string, second: string) => boolean;
}

const FIELDS: readonly Field[] = [
  { field: 'title', agree: (first, second) => plainTitle(first) === plainTitle(second) },
  { field: 'version', agree: (first, second) => plainVersion(first) === plainVersion(second) },
  { field: 'homepage', agree: (first, second) => isWithin(plainUrl(first), plainUrl(second)) },
  {
    field: 'repository',
    agree: (first, second) => isWithin(plainRepository(first), plainRepository(second)),
  },
];

/** Compares how the listing, the card and the handshake each identify the server. */
export function compareProvenance(listing: Listing | null, endpoint: ProbedEndpoint | null): Provenance {
  const handshake = endpoint?.probes.handshake;
  const sources: Record<'listing' | 'card' | 'handshake', ServerIdentity> = {
    listing: identityOf(listing ?? {}),
    card: (endpoint && selectCard(endpoint)) ?? {},
    handshake: identityOf((handshake?.state === 'ok' && handshake.value.serverInfo) || {}),
  };
  const comparedFields: string[] = [];
  const disagreements: Provenance['disagreements'] = [];
  for (const { field, agree } of FIELDS) {
    const stated = Object.entries(sources).flatMap(([source, { [field]: value }]) =>
      value === undefined ? [] : [[source, clip(value, MAX_VALUE_LENGTH)] as const],
    );
    if (stated.length < 2) continue;
    comparedFields.push(field);
    const values = [...new Set(stated.map(([, value]) => value))];
    if (values.every((first, index) => values.slice(index + 1).every((second) => agree(first, second))))
      continue;
    disagreements.push({ field, ...Object.fromEntries(stated) });
  }
  if (comparedFields.length === 0) return { status: 'missing', comparedFields, disagreements };
  return { status: disagreements.length > 0 ? 'warning' : 'ok', comparedFields, disagreements };
}

function plainTitle(title: string): string {
  const words = title
    .normalize('NFKC')
    .toLowerCase()
    .split(/[^\p{L}\p{M}\p{N}]+/u);
  return words.filter((word) => !GENERIC_TITLE_WORDS.has(word)).join('');
}

/** `v1.0`, `1.0.0` and `1.0.0+build7` are one version; `1.0.0-beta` is another. */
function plainVersion(version: string): string {
  const [release = ''] = version
    .toLowerCase()
    .replace(/^v(?:ersion)?\.? ?(?=\d)/, '')
    .split('+');
  return release.replace(/^[\d.]+/, (numbers) =>
    numbers
      .split('.')
      .map(Number)
      .join('.')
      .replace(/(?:\.0)+$/, ''),
  );
}

function plainUrl(url: string): string {
  return url
    .toLowerCase()
    .replace(/^(?:[a-z+]+:\/\/)?(?:[^/@]*@)?(?:www\.)?/, '')
    .replace(/[?#].*/s, '')
    .replace(/:(?:80|443)(?=\/|$)/, '')
    .replace(/(?:\/index\.html?|\/+)$/, '');
}

function plainRepository(url: string): string {
  const spelledOut = url
    .replace(/^(?:github:)?(?=[\w-]+\/[\w.-]+$)/, 'github.com/')
    .replace(/^gitlab:/, 'gitlab.com/')
    .replace(/^git@([^/:]+):/, '$1/');
  return plainUrl(spelledOut).replace(/\.git$|(?:\/-)?\/(?:tree|blob)\/.*/s, '');
}

/** A page matches the site that it is on, and a folder matches its repository. */
function isWithin(first: string, second: string): boolean {
  return `${first}/`.startsWith(`${second}/`) || `${second}/`.startsWith(`${first}/`);
}
