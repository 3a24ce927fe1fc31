import type { IncomingHttpHeaders } from 'node:http';
import type { HttpHeaders } from '../../net/index.js';
import type { AgentHeaders } from '../upstream/upstream.js';

/** Of the hop to the proxy, or of a body that the proxy frames anew. */
const NOT_UPWARDS =
  /^(?:host|origin|referer|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|accept|accept-encoding|(?:content|proxy|sec)-.*)$/;
/** A list of what may pass, since the server must set no policy for the proxy's own origin. */
const DOWNWARDS = /^(?:(?:mcp|x|payment)-.*|ratelimit.*|www-authenticate|retry-after|allow|set-cookie)$/;
const NEXT_COOKIE = /, (?=[^;,=\s]+=)/;

export function upwardHeaders(headers: IncomingHttpHeaders): AgentHeaders {
  const passed: Record<string, string> = {};
  for (const name in headers) {
    const value = headers[name];
    if (typeof value === 'string' && !NOT_UPWARDS.test(name)) passed[name] = value;
  }
  return passed;
}

export function downwardHeaders(headers: HttpHeaders = {}): Record<string, string | string[]> {
  const passed: Record<string, string | string[]> = {};
  for (const name in headers) {
    const value = headers[name];
    if (value !== undefined && DOWNWARDS.test(name))
      passed[name] = name === 'set-cookie' ? value.split(NEXT_COOKIE) : value;
  }
  return passed;
}
