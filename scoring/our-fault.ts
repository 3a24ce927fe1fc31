import { isSameKey, keyOf, labelOf, packageOf } from './observation/endpoint-key.js';
import type { RecordedEndpoint, RecordedObservation } from './observation/observation.js';
import { PROBES, type ProbeId } from './observation/probes.js';
import { clip } from './quote.js';
import type { Report } from './report.js';

/**
 * Why this observation must move no published score: our own outage or bug. `null` when there is none.
 * Beside a live remote, one that we never could read (no IPv6 here, say) does not count, or it would keep
 * the server from ever being scored.
 */
export function ourFault(
  observation: RecordedObservation,
  report: Pick<Report, 'status' | 'url' | 'dimensions' | 'package'>,
): string | null {
  const errored = report.dimensions.find(({ state }) => state === 'errored');
  if (errored) return `judging ${errored.id} threw an error: ${errored.reason}`;
  for (const endpoint of observation.endpoints) {
    const record = packageOf(endpoint);
    const key = keyOf(endpoint);
    const wasRead = observation.history?.baselines.some((baseline) => isSameKey(baseline, key));
    if (wasRead && record?.outcome === 'no_sandbox')
      return `${labelOf(endpoint)} was not started: ${record.detail}`;
    const isScored =
      endpoint.url === report.url &&
      record?.identifier === (report.url ? undefined : report.package?.identifier);
    const fault = report.status !== 'live' || isScored || wasRead ? ourFaultAt(endpoint) : null;
    if (fault) return fault;
  }
  return null;
}

export function ourFaultAt(endpoint: RecordedEndpoint): string | null {
  if (!endpoint.probed) return null;
  if (endpoint.package?.fault === 'ours')
    return `installing failed on our side: ${clip(endpoint.package.detail ?? '')}`;
  for (const [id, result] of Object.entries(endpoint.probes)) {
    if (result.state !== 'failed' || result.fault !== 'ours') continue;
    // Our guards are policy, not an outage: they would stop the same request on any night.
    if (result.cause === 'private_address' || result.cause === 'opted_out') continue;
    return `${PROBES[id as ProbeId].title} failed on our side: ${clip(result.detail)}`;
  }
  return null;
}
