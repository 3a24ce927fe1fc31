import { isHttpUrl } from '../../common/text/http-url.js';

const UNRESERVED = /[\w.~-]/;

/** One spelling for the addresses that lead to the same endpoint. The scheme, path case and query still count. */
export function endpointKey(address: string): string {
  const text = address.trim();
  if (!isHttpUrl(text)) return text;
  const url = new URL(text);
  url.searchParams.sort();
  const host = url.hostname.replace(/\.$/, '') + (url.port && `:${url.port}`);
  const path = url.pathname.replace(/%[\da-f]{2}/gi, plainestSpelling);
  return `${url.protocol}//${host}${path.endsWith('/') ? path.slice(0, -1) : path}${url.search}`;
}

function plainestSpelling(escaped: string): string {
  const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
  return UNRESERVED.test(character) ? character : escaped.toUpperCase();
}
