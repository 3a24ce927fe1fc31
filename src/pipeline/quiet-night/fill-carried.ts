import { carriedSince } from '../../../scoring/observation/carried.js';
import type { Endpoint } from '../../../scoring/observation/observation.js';
import type { ProbeResult } from '../../../scoring/observation/probe-result.js';
import { PROBE_IDS, type ProbeId, type Probes } from '../../../scoring/observation/probes.js';
import { failed } from '../../net/index.js';
import type { Blobs } from '../../store/blobs.js';
import type { Body } from '../../store/packing/observation.js';
import type { LastNight } from '../../store/server-memory.js';
import { remoteOf } from './next-visits.js';

export function hasCarried(endpoint: Endpoint): boolean {
  return endpoint.probed && endpoint.carried !== undefined;
}

/** Copies in the results that the prober left out, so that the observation replays alone. */
export function fillCarried(endpoint: Endpoint, last: LastNight | undefined, blobs: Blobs): Endpoint {
  if (!endpoint.probed || !endpoint.carried) return endpoint;
  const visit = last?.visits.find((one) => remoteOf({ endpoints: [endpoint] }, one));
  const earlier = last && visit && remoteOf(blobs.get<Body>(last.observation), visit);
  const probes: Record<ProbeId, ProbeResult<unknown>> = { ...endpoint.probes };
  for (const id of PROBE_IDS.filter((one) => carriedSince(endpoint.carried, one))) {
    // Only a run that was resumed after another had published finds one gone.
    probes[id] =
      earlier && carriedSince(visit.carried, id)
        ? earlier.probes[id]
        : failed('internal', 'the result to carry over has been replaced');
  }
  // Listings that share a remote get one probe of it, but each has its own dates.
  return { ...endpoint, probes: probes as Probes, carried: visit?.carried };
}
