import { createRequire } from 'node:module';
import { isIP } from 'node:net';

// Loaded at the first name: its suffix list is a large share of a short command's start-up.
let tldts: typeof import('tldts') | undefined;

/**
 * The registrable domain of a URL or host name, by which requests are paced. Private suffixes are not
 * counted, so a platform's tenants (`a.workers.dev`, `b.workers.dev`) share one key.
 */
export function hostKey(urlOrHostname: string): string {
  const hostname = URL.canParse(urlOrHostname) ? new URL(urlOrHostname).hostname : '';
  const host = (hostname || urlOrHostname).toLowerCase().replace(/\.$/, '');
  if (!host.includes('.') || isIP(host)) return host;
  tldts ??= createRequire(import.meta.url)('tldts') as typeof import('tldts');
  return tldts.getDomain(host) ?? host;
}
