import { behindProxy } from '../launch/behind-proxy.js';
import { describeLaunch, type Launch } from '../launch/launch.js';
import { packageOf } from '../launch/package-of.js';
import { type Breach, unlessExcepted } from './forbidden-by.js';
import { packageNamesOf } from './package-names.js';
import type { Policy } from './policy.js';
import { proxyArgumentsOf } from './proxy-entry.js';
import { fitsWildcards } from './wildcards.js';

const URL_PATTERN = /^([\w*]+:\/\/[^/]*)(.*)$/s;
const PACKAGE_PATTERN = /^(?:npm|pypi|oci):/;
const PARENT_FOLDER = /[/\\]\.\.|\.\.[/\\]/;

/** How a server breaks `allowServers` and `requirePinned`. The launch has its variables filled in. */
export function serverBreaches(policy: Policy, server: string, launch: Launch, now: Date | number): Breach[] {
  const reached = proxyArgumentsOf(launch) ? behindProxy(launch) : launch;
  const breaches: Breach[] = [];
  if (policy.allowServers && !policy.allowServers.some((pattern) => allows(pattern, reached))) {
    const why =
      reached === launch && behindProxy(launch) !== launch ? ', and its proxy is not this assay' : '';
    breaches.push({ key: 'allowServers', words: `it is not in allowServers${why}` });
  }
  if (policy.requirePinned && packageOf(behindProxy(launch))?.pinned === false) {
    breaches.push({
      key: 'requirePinned',
      words: 'requirePinned is set, and its package has no exact version',
    });
  }
  return unlessExcepted(breaches, policy, server, undefined, now);
}

function allows(pattern: string, launch: Launch): boolean {
  if (pattern === '*') return true;
  if (launch.kind === 'http') return allowsUrl(pattern, launch.url);
  if (PACKAGE_PATTERN.test(pattern))
    return packageNamesOf(launch).some((name) => fitsWildcards(pattern, name));
  const line = describeLaunch(launch);
  if (PARENT_FOLDER.test(line)) return pattern === line;
  return !URL_PATTERN.test(pattern) && fitsWildcards(pattern, line);
}

/** The origin and the path are matched apart, so that a `*` in a host name cannot reach into the path. */
function allowsUrl(pattern: string, text: string): boolean {
  const [, origin, path = ''] = URL_PATTERN.exec(pattern) ?? [];
  const url = URL.parse(text);
  if (origin === undefined || !url || url.host.includes('${')) return false;
  const wanted = origin.includes('*') ? origin.toLowerCase() : (URL.parse(origin)?.origin ?? origin);
  const bare = url.pathname.replace(/\/$/, '');
  const query = path.includes('?') ? url.search : '';
  return (
    fitsWildcards(wanted, url.origin) && [bare, `${bare}/`].some((each) => fitsWildcards(path, each + query))
  );
}
