import { hash } from 'node:crypto';
import type { Context, TypedResponse } from 'hono';
import type { JSONParsed } from 'hono/utils/types';

/** Short, so that a correction shows within a minute. */
const CACHE_BRIEFLY = 'public, max-age=60';

/** A 200 with an ETag, or a 304 if the client has this body already. */
export function send(c: Context, type: string, body: string, cacheControl = CACHE_BRIEFLY): Response {
  const etag = `"${hash('sha1', body, 'base64url')}"`;
  const headers = { etag, 'cache-control': cacheControl };
  // A proxy that compresses makes the tag weak, which still matches.
  const held = c.req.header('if-none-match');
  if (held === '*' || held?.includes(etag)) return new Response(null, { status: 304, headers });
  return new Response(body, { headers: { ...headers, 'content-type': type } });
}

type JsonResponse<Value> = Response & TypedResponse<JSONParsed<Value>, 200, 'json'>;

/** As `send`, typed so that the compiler holds the value to its route's schema. */
export function sendJson<Value>(c: Context, value: Value, cacheControl?: string): JsonResponse<Value> {
  return sendJsonText<Value>(c, JSON.stringify(value), cacheControl);
}

/** The same for a value that is JSON already. */
export function sendJsonText<Value>(c: Context, json: string, cacheControl?: string): JsonResponse<Value> {
  return send(c, 'application/json', json, cacheControl) as JsonResponse<Value>;
}
