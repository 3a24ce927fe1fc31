import { netError } from '../net-error.js';
import type { HttpHead, HttpRequest } from '../types.js';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const ORIGIN_BOUND_HEADER = /^host$|auth|cookie|key|token|secret/;

/** One step of a request: the first, or one that a redirect asked for. */
export interface Hop {
  readonly url: URL;
  readonly method: string;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | Uint8Array | undefined;
}

export function firstHop(url: string, { method = 'GET', headers, body }: HttpRequest): Hop {
  return { url: httpUrl(url), method, headers: lowerCased(headers), body };
}

/** The hop that an answer redirects to, if it does. */
export function nextHop(
  hop: Hop,
  { status, headers: { location, 'www-authenticate': challenge } }: HttpHead,
): Hop | undefined {
  // An access gateway challenges with a redirect to its sign-in page, which is not what was asked for.
  if (challenge !== undefined) return undefined;
  if (location === undefined || !REDIRECTS.has(status)) return undefined;
  const url = httpUrl(location, hop.url);
  const headers = url.origin === hop.url.origin ? hop.headers : withoutCredentials(hop.headers);
  // Browsers also make a GET of a POST after 301 and 302, which would turn a moved server into a dead one.
  if (status !== 303 || hop.method === 'HEAD') return { ...hop, url, headers };
  const kept = Object.entries(headers).filter(([name]) => !name.startsWith('content-'));
  return { url, method: 'GET', headers: Object.fromEntries(kept), body: undefined };
}

/** The headers, named in lower case, that may go on to another origin. */
export function withoutCredentials(headers: Hop['headers']): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !ORIGIN_BOUND_HEADER.test(name)));
}

export function lowerCased(headers: Readonly<Record<string, string>> | undefined): Record<string, string> {
  const lowered: Record<string, string> = {};
  for (const name in headers) lowered[name.toLowerCase()] = headers[name] ?? '';
  return lowered;
}

function httpUrl(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw netError('http_error', `${base ? 'the redirect' : 'the address'} is not an http or https URL`);
  }
  // A login in a URL is never sent, and must not come back in a report.
  if (url.username || url.password) url.username = url.password = '';
  return url;
}
