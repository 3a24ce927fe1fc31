import { behindProxy } from '../launch/behind-proxy.js';
import { describeLaunch, type Launch, type LocalLaunch } from '../launch/launch.js';
import { packageOf, runnerCallOf } from '../launch/package-of.js';
import { type Breach, unlessExcepted } from './forbidden-by.js';
import type { Policy } from './policy.js';
import { proxyArgumentsOf } from './proxy-entry.js';
import { fitsWildcards } from './wildcards.js';

const URL_PATTERN = /^([\w*]+:\/\/[^/]*)(.*)$/s;
const PACKAGE_PATTERN = /^(?:npm|pypi|oci):/;
const PARENT_FOLDER = /[/\\]\.\.|\.\.[/\\]/;
const REGISTRY_NAME = /^@?\w[\w.:-]*(?:\/\w[\w.-]*)*$/;
/** Not an alias, a URL or a file, each of which runs other code under the same name. */
const REGISTRY_VERSION = /^(?:sha256:\w+|(?!\.|.*\.(?:tgz|tar|gz|zip|whl)$)[\w.+^~<>=!*,| -]*)$/i;
/** Options of npx, uvx and the like that fetch from elsewhere, or run more than the package. */
const CHANGES_CODE =
  /^(?:-[cfiw]|--(?:call|(?:@.*:)?registry|userconfig|node-options|with.*|.*index.*|find-links|pip-args))$/;

/** How a server breaks `allowServers` and `requirePinned`. The launch has its variables filled in. */
export function serverBreaches(policy: Policy, server: string, launch: Launch, now: Date | number): Breach[] {
  const reached = proxyArgumentsOf(launch) ? behindProxy(launch) : launch;
  const breaches: Breach[] = [];
  if (policy.allowServers && !policy.allowServers.some((pattern) => allows(pattern, reached))) {
    breaches.push({ key: 'allowServers', words: 'it is not in allowServers' });
  }
  if (policy.requirePinned && packageOf(reached)?.pinned === false) {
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

/** `npm:NAME` and `npm:NAME@VERSION`; nothing when the command may run more than that one package. */
function packageNamesOf(launch: LocalLaunch): string[] {
  const call = runnerCallOf(launch);
  const runs = packageOf(launch);
  if (!runs || call?.packages.length !== 1) return [];
  const { ecosystem, name, version } = runs;
  if (!REGISTRY_NAME.test(name) || !REGISTRY_VERSION.test(version ?? '')) return [];
  if (ecosystem !== 'oci' && call.options.some((option) => CHANGES_CODE.test(option.name))) return [];
  const plain = `${ecosystem}:${name}`;
  if (version === null) return [plain];
  return [plain, `${plain}@${version}`, ...(ecosystem === 'oci' ? [`${plain}:${version}`] : [])];
}
