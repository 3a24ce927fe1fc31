import { hash, timingSafeEqual } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { InputError } from '../../common/errors.js';
import type { AppOptions } from '../app-options.js';
import { problem } from './problem.js';

const MIN_TOKEN_LENGTH = 16;
/** These say nothing of any server. The page that asks for the token needs the assets. */
const OPEN_PATH = /^\/(?:healthz$|assets\/[\w.-]+$)/;

/** Refuses a token that could be guessed or that a header can't carry. `source` says where it came from. */
export function checkToken(token: string, source: string): string {
  if (token.length >= MIN_TOKEN_LENGTH && /^[\x21-\x7E]+$/.test(token)) return token;
  throw new InputError(
    `${source} must hold a token of at least ${MIN_TOKEN_LENGTH} ASCII characters without spaces; ` +
      '`openssl rand -hex 32` makes one',
  );
}

/** Answers 401 to a request without the token that its path needs, and keeps the other answers private. */
export function requireToken({ token, metricsToken }: AppOptions): MiddlewareHandler {
  const forSite = token === undefined ? [] : [digestOf(checkToken(token, 'token'))];
  const forMetrics =
    metricsToken === undefined ? forSite : [digestOf(checkToken(metricsToken, 'metricsToken'))];

  return async (c, next) => {
    const [wanted] = c.req.path === '/metrics' ? forMetrics : forSite;
    if (!wanted || OPEN_PATH.test(c.req.path)) return next();
    if (!timingSafeEqual(digestOf(tokenOf(c)), wanted)) return refusal(c);
    await next();
    const { headers } = c.res;
    if (headers.get('cache-control') !== 'no-store') headers.set('cache-control', 'private, no-cache');
    headers.append('vary', 'Authorization');
    // A browser sends the password with an image too, so another site could show a badge.
    headers.set('cross-origin-resource-policy', 'same-origin');
  };
}

/** Digests have one length, so comparing them does not tell the token's. */
function digestOf(token: string): Buffer {
  return hash('sha256', token, 'buffer');
}

/** A bearer token, or the password of Basic authentication under any user name. */
function tokenOf(c: Context): string {
  const [, scheme = '', value = ''] =
    /^(bearer|basic) +(\S+)$/i.exec(c.req.header('authorization') ?? '') ?? [];
  if (scheme.toLowerCase() !== 'basic') return value;
  const pair = Buffer.from(value, 'base64').toString();
  return pair.slice(pair.indexOf(':') + 1);
}

/** Browsers and feed readers can only ask their user for a password, and read only a header's first challenge. */
function refusal(c: Context): Response {
  const asksUser = c.req.header('accept')?.includes('text/html') || c.req.path.endsWith('.atom');
  return asksUser
    ? problem(401, 'this site is private: give its token as the password, with any user name', {
        'www-authenticate': 'Basic realm="mcp-assay"',
      })
    : problem(401, 'this needs a valid token in the header "Authorization: Bearer TOKEN"', {
        'www-authenticate': 'Bearer realm="mcp-assay"',
      });
}
