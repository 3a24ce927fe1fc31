import { SERVER_PARTS } from '../paths.js';

const PARTS = SERVER_PARTS.join('|').replaceAll('.', '\\.');

/** A name has a `/` of its own, so `x/history` is a name, and `x/y/history` or `x/history/` a sub-path. */
const NAMED_PATHS = [
  new RegExp(`^(/v1/servers/)(.+)(/(?:${PARTS}))/$`),
  new RegExp(`^(/v1/servers/)(.*?(?:/|%2[Ff]).*)(/(?:${PARTS}))$`),
  /^((?:\/v1)?\/servers\/)(.+?)()\/?$/,
  /^(\/v0\.1\/servers\/)([^/]*%2[Ff][^/]*)(\/versions(?:\/[^/]+)?)$/,
  /^(\/v0\.1\/servers\/)(.+)(\/versions)$/,
  /^(\/v0\.1\/servers\/)(.+)(\/versions\/[^/]+)$/,
];

/**
 * The path that a request is routed by, with a server's name as one segment. It stays percent-encoded, so no
 * character in it can slip past a route's pattern.
 */
export function routePath({ url }: Request): string {
  const path = /^[^/]*\/\/[^/]*([^?#]*)/.exec(url)?.[1] || '/';
  for (const pattern of NAMED_PATHS) {
    const [, prefix, name, rest] = pattern.exec(path) ?? [];
    // `@.` and `@..` are how `nameInPath` writes the names `.` and `..`.
    if (name !== undefined) return prefix + name.replace(/^@(?=\.\.?$)/, '').replaceAll('/', '%2F') + rest;
  }
  return path;
}
