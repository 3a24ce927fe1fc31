import { NOT_ATTEMPTED, ok } from '../../../scoring/observation/probe-result.js';
import type { Probes, ProbeValue } from '../../../scoring/observation/probes.js';
import { isGated } from '../../../scoring/status.js';
import { ConnectError } from '../../mcp/index.js';
import { isLoopbackHost } from '../../net/index.js';
import type { Probe } from '../define-probe.js';

export const tls: Probe<ProbeValue<'tls'>> = {
  passive: true,
  run({ target, client }) {
    if (target.kind !== 'http') return NOT_ATTEMPTED;
    if (!(client instanceof ConnectError)) {
      return tlsOf(target.url, client.handshake.redirectedTo ?? target.url, client.tlsProtocol);
    }
    const { failure, answer } = client;
    if (failure.cause === 'tls') return failure;
    return isGated(failure) && answer ? tlsOf(target.url, answer.url, answer.tlsProtocol) : NOT_ATTEMPTED;
  },
};

/** A client sends its first request, credentials and all, to `url`, so a redirect to HTTPS is not enough. */
function tlsOf(url: string, answeredAt: string, protocol: string | null): Probes['tls'] {
  const hops = [new URL(url), new URL(answeredAt)];
  return ok({
    https: hops.every((hop) => hop.protocol === 'https:'),
    loopback: hops.every((hop) => isLoopbackHost(hop.hostname)),
    protocol,
  });
}
