import { isIP } from 'node:net';
import { publicSuffixes } from '../../../scoring/public-suffixes.js';

/**
 * The registrable domain of a URL or host name, by which requests are paced. Private suffixes are not
 * counted, so a platform's tenants (`a.workers.dev`, `b.workers.dev`) share one key.
 */
export function hostKey(urlOrHostname: string): string {
  const hostname = URL.canParse(urlOrHostname) ? new URL(urlOrHostname).hostname : '';
  const host = (hostname || urlOrHostname).toLowerCase().replace(/\.$/, '');
  if (!host.includes('.') || isIP(host)) return host;
  return publicSuffixes().getDomain(host) ?? host;
}
