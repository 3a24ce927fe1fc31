import type { MiddlewareHandler } from 'hono';

const CONTENT_POLICY = [
  "default-src 'none'",
  "style-src 'self'",
  "img-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Any origin may read what is public and embed a badge. With `*`, a browser shares no answer that its stored password got. */
const STANDARD_HEADERS = Object.entries({
  'content-security-policy': CONTENT_POLICY,
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'cross-origin',
  'access-control-allow-origin': '*',
  'access-control-expose-headers': 'ETag, Retry-After',
});

const PREFLIGHT_HEADERS = {
  'access-control-allow-methods': 'GET, HEAD, POST',
  // `*` does not cover `Authorization`.
  'access-control-allow-headers': '*, Authorization',
  'access-control-max-age': '86400',
};

/** Adds the security and CORS headers that the response has not set itself. */
export function withStandardHeaders(response: Response): Response {
  const { headers } = response;
  for (const [name, value] of STANDARD_HEADERS) if (!headers.has(name)) headers.set(name, value);
  return response;
}

export const standardHeaders: MiddlewareHandler = async (c, next) => {
  if (c.req.method === 'OPTIONS') c.res = new Response(null, { status: 204, headers: PREFLIGHT_HEADERS });
  else await next();
  withStandardHeaders(c.res);
};
