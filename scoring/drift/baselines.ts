import type { Surface } from '../observation/history.js';
import type { Endpoint, Observation } from '../observation/observation.js';
import { statusOf } from '../status.js';
import { surfaceOf } from './surface.js';

/** The endpoint's last good surface. A new URL inherits that of the URL it replaced, so a move hides no change. */
export function baselineOf(observation: Observation, url: string | null): Surface | undefined {
  const own = observation.history?.baselines.find((baseline) => baseline.url === url);
  return own ?? lastUnlistedBaseline(observation);
}

export function lastUnlistedBaseline(observation: Observation): Surface | undefined {
  return observation.history?.baselines
    .filter(({ url }) => !isListed(observation, url))
    .sort((a, b) => Date.parse(b.observedAt) - Date.parse(a.observedAt))[0];
}

export function isListed(observation: Observation, url: string | null): boolean {
  return observation.endpoints.some((endpoint) => endpoint.url === url);
}

/**
 * The surface that may be compared with the baseline and replace it. A server that suddenly lists nothing
 * is more often broken than emptied, so that night is treated like a failed one.
 */
export function goodSurfaceOf(observation: Observation, endpoint: Endpoint): Surface | null {
  const { status } = statusOf(endpoint);
  if (status === 'live') return surfaceOf(observation, endpoint);
  const baseline = baselineOf(observation, endpoint.url);
  const hadSomething = baseline && baseline.tools.length + (baseline.prompts?.length ?? 0) > 0;
  return status === 'empty' && !hadSomething ? surfaceOf(observation, endpoint) : null;
}
