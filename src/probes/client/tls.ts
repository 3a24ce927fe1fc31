import type { Probes } from '../../../scoring/observation/probes.js';
import { isLoopbackHost } from '../../net/index.js';
import { ok } from '../results.js';

/** A client sends its first request, credentials and all, to `url`, so a redirect to HTTPS is not enough. */
export function tlsOf(url: string, answeredAt: string, protocol: string | null): Probes['tls'] {
  const hops = [new URL(url), new URL(answeredAt)];
  return ok({
    https: hops.every((hop) => hop.protocol === 'https:'),
    loopback: hops.every((hop) => isLoopbackHost(hop.hostname)),
    protocol,
  });
}
