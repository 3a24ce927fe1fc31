import { type EndpointKey, isSameKey, keyOf } from '../observation/endpoint-key.js';
import type { Surface } from '../observation/history.js';
import type { Endpoint, Observation } from '../observation/observation.js';
import { statusOf } from '../status.js';
import { surfaceOf, wasReadAlike } from './surface.js';

/**
 * The endpoint's last good surface. A new URL inherits that of the URL it replaced, and a new package that of
 * the package it replaced, so that a move hides no change. A remote is never compared with a package.
 */
export function baselineOf(observation: Observation, endpoint: Endpoint): Surface | undefined {
  const key = keyOf(endpoint);
  const own = observation.history?.baselines.filter((baseline) => isSameKey(baseline, key)) ?? [];
  const inherited = unlistedBaselines(observation).filter((baseline) => isSameKind(baseline, key));
  return [...own, ...inherited].find((baseline) => wasReadAlike(baseline, endpoint));
}

/** The surfaces of endpoints that the observation no longer has, latest first. */
export function unlistedBaselines(observation: Observation): Surface[] {
  return (observation.history?.baselines ?? [])
    .filter((baseline) => !isListed(observation, baseline))
    .sort((a, b) => Date.parse(b.observedAt) - Date.parse(a.observedAt));
}

export function isListed(observation: Observation, key: EndpointKey): boolean {
  return observation.endpoints.some((endpoint) => isSameKey(keyOf(endpoint), key));
}

export function isSameKind(one: EndpointKey, other: EndpointKey): boolean {
  return (one.package === undefined) === (other.package === undefined);
}

/**
 * The surface that may be compared with the baseline and replace it. A server that suddenly lists nothing
 * is more often broken than emptied, so that night is treated like a failed one.
 */
export function goodSurfaceOf(observation: Observation, endpoint: Endpoint): Surface | null {
  const { status } = statusOf(endpoint);
  if (status === 'live') return surfaceOf(observation, endpoint);
  const baseline = baselineOf(observation, endpoint);
  const hadSomething = baseline && baseline.tools.length + (baseline.prompts?.length ?? 0) > 0;
  return status === 'empty' && !hadSomething ? surfaceOf(observation, endpoint) : null;
}
