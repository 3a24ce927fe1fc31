import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import { LRUCache } from 'lru-cache';
import type { SiteOptions } from '../app-options.js';
import { clientKeyReader } from './client-key.js';
import { problem } from './problem.js';

export const DEFAULT_RATE_LIMIT = 6000;

const MINUTE_MS = 60_000;
const MAX_CLIENTS = 50_000;

/** A token bucket for each client, which holds a minute's requests and refills evenly. */
export function rateLimit({
  rateLimit: perMinute = DEFAULT_RATE_LIMIT,
  trustProxy,
  now,
}: SiteOptions): MiddlewareHandler<{ Bindings: Partial<HttpBindings> | undefined }> {
  const clientKeyOf = clientKeyReader(trustProxy);
  if (perMinute === 0) return (_c, next) => next();
  const buckets = new LRUCache<string, { left: number; at: number }>({ max: MAX_CLIENTS });

  return async (c, next) => {
    if (c.req.path === '/healthz') return next();
    const client = clientKeyOf(c.env?.incoming?.socket.remoteAddress, c.req.header('x-forwarded-for'));
    const at = now().getTime();
    const last = buckets.get(client) ?? { left: perMinute, at };
    const left = Math.min(perMinute, last.left + (Math.max(0, at - last.at) * perMinute) / MINUTE_MS);
    buckets.set(client, { left: left >= 1 ? left - 1 : left, at });
    if (left >= 1) return next();

    const seconds = Math.ceil(((1 - left) * 60) / perMinute);
    return problem(429, `the limit is ${perMinute} requests a minute; try again in ${seconds} s`, {
      'retry-after': String(seconds),
    });
  };
}
