import { unescape as percentDecode } from 'node:querystring';
import { InputError } from '../common/errors.js';
import { isHttpUrl } from '../common/text/http-url.js';
import type { HttpTarget } from '../mcp/index.js';

/** A URL that the user typed, as a target. A user name and password in it become Basic authentication. */
export function httpTarget(text: string, headers: Readonly<Record<string, string>> = {}): HttpTarget {
  const url = parseUrl(text.trim());
  const userinfo =
    url.username || url.password ? percentDecode(`${url.username}:${url.password}`) : undefined;
  const hasAuthorization = Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');
  const sent =
    userinfo && !hasAuthorization
      ? { ...headers, authorization: `Basic ${Buffer.from(userinfo).toString('base64')}` }
      : headers;
  const { href, origin } = Object.assign(url, { username: '', password: '', hash: '' });
  return {
    kind: 'http',
    url: href,
    ...(Object.keys(sent).length > 0 && { credentials: { origin, headers: sent } }),
  };
}

function parseUrl(text: string): URL {
  if (isHttpUrl(text)) return new URL(text);
  // Even a mistyped URL may hold a password or a key.
  const shown = text.replace(/[^/]*@/, '').replace(/[?#].*/s, '');
  throw new InputError(`"${shown}" is not a URL; expected one such as https://mcp.example.com/mcp`);
}
