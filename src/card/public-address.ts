import { unescape as percentDecode } from 'node:querystring';
import { looksLikeKey, redactSecrets } from '../common/secrets/index.js';
import { barePath } from '../probes/documents/document-search.js';

/** Stands for a path segment that is a key. A card's reader matches it with any segment. */
const KEY_VARIABLE = '{key}';
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

/** The path segments of a URL that may be keys. A UUID counts, since many hosts issue one as a secret address. */
export function keysInPath(url: string): string[] {
  return new URL(url).pathname.split('/').filter((segment) => looksLikeKey(segment) || UUID.test(segment));
}

/** A URL that is fit to publish: it has no login or query, and a variable in place of each key in its path. */
export function publicAddress(url: string, secrets: readonly string[] = []): string {
  const { origin, pathname } = new URL(url);
  const hidden = [...secrets, ...keysInPath(url)];
  const holdsSecret = (text: string) => redactSecrets(text, hidden) !== text;
  const segments = pathname
    .split('/')
    .map((segment) => (holdsSecret(segment) || holdsSecret(percentDecode(segment)) ? KEY_VARIABLE : segment));
  return origin + segments.join('/');
}

/** Where a card for this public endpoint is looked for, the best place first. */
export function placesToPublish(endpoint: string): string[] {
  const url = new URL(endpoint);
  const wellKnown = `${url.origin}/.well-known/mcp/server-card.json`;
  if (endpoint.includes(KEY_VARIABLE)) return [wellKnown];
  return [`${url.origin}${barePath(url)}/server-card`, wellKnown];
}
