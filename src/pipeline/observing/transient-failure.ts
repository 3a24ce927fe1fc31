import type { Endpoint } from '../../../scoring/observation/observation.js';
import type { FailureCause } from '../../../scoring/observation/probe-result.js';

const TRANSIENT_CAUSES: ReadonlySet<FailureCause> = new Set([
  'dns',
  'tls',
  'refused',
  'reset',
  'timeout',
  'server_error',
]);

/** Whether a second try might overturn the result: a server gave no handshake or tool list, or we failed. */
export function hasTransientFailure(endpoints: readonly Endpoint[]): boolean {
  return endpoints.some(
    (endpoint) =>
      endpoint.probed &&
      Object.entries(endpoint.probes).some(
        ([id, result]) =>
          result.state === 'failed' &&
          (result.fault === 'ours' ||
            ((id === 'handshake' || id === 'tools') && TRANSIENT_CAUSES.has(result.cause))),
      ),
  );
}
