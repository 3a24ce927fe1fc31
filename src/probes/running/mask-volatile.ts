import { isObject } from '../../../json/values.js';
import type { ProbeId, Probes } from '../../../scoring/observation/probes.js';
import { ok } from '../results.js';

const MASK = '…';
const CHANGES_BY_ITSELF = [
  /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?/g,
  /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi,
  // Trace and session ids: a long run of letters and digits, with two digits or more.
  /(?<![a-z0-9])(?=(?:[a-z]*\d){2})[a-z0-9]{10,}/gi,
  /(?<=\b(?:\d{1,3}(?:\.\d{1,3}){3}|localhost):)\d{5}\b/g,
];
const ONE_TIME_PARAMETERS = new Set(['nonce', 'opaque', 'expires', 'id', 'request', 'invoice', 'macaroon']);
const REACTIONS = [
  'unknownTool',
  'unknownMethod',
  'malformedRequest',
  'foreignOrigin',
  'unknownSession',
] as const;

/** Masks the times, ids and ports in a server's message. */
export function steadyText(text: string): string {
  return CHANGES_BY_ITSELF.reduce((steady, pattern) => steady.replace(pattern, MASK), text);
}

/** Masks what differs from one request to the next, so that an unchanged server gives unchanged results. */
export function steadyProbes(probes: Probes): Probes {
  const steady = { ...probes };
  for (const id of Object.keys(steady) as ProbeId[]) {
    const result = steady[id];
    if (result.state === 'failed') steady[id] = { ...result, detail: steadyText(result.detail) };
  }
  for (const id of REACTIONS) {
    const result = steady[id];
    if (result.state !== 'ok' || result.value.message === undefined) continue;
    steady[id] = ok({ ...result.value, message: steadyText(result.value.message) });
  }
  return {
    ...steady,
    handshake: steadyHandshake(steady.handshake),
    traffic: steadyTraffic(steady.traffic),
    challenge: steadyChallenge(steady.challenge),
  };
}

function steadyHandshake(handshake: Probes['handshake']): Probes['handshake'] {
  if (handshake.state !== 'ok' || handshake.value.redirectedTo === undefined) return handshake;
  // A redirect's query often carries a session or a signature.
  return ok({ ...handshake.value, redirectedTo: handshake.value.redirectedTo.replace(/[?#].*/s, '') });
}

function steadyTraffic(traffic: Probes['traffic']): Probes['traffic'] {
  if (traffic.state !== 'ok') return traffic;
  const { transportDeviations, envelopeDeviations, serverRequests } = traffic.value;
  const steady = (deviations: typeof transportDeviations) =>
    deviations.map((deviation) => ({ ...deviation, detail: steadyText(deviation.detail) }));
  return ok({
    transportDeviations: steady(transportDeviations),
    envelopeDeviations: steady(envelopeDeviations),
    serverRequests: serverRequests.map((request) => ({ ...request, params: steadyParams(request.params) })),
  });
}

/** An elicitation has an id of its own each time, which its URL repeats. */
function steadyParams(params: unknown): unknown {
  if (!isObject(params)) return params;
  const { _meta, elicitationId, ...steady } = params;
  if (typeof steady.url !== 'string') return steady;
  const [origin = ''] = /^[^/]*\/\/[^/?#]*/.exec(steady.url) ?? [];
  return { ...steady, url: origin + steadyText(steady.url.slice(origin.length)) };
}

function steadyChallenge(challenge: Probes['challenge']): Probes['challenge'] {
  if (challenge.state !== 'ok' || challenge.value === null) return challenge;
  const parameters = Object.entries(challenge.value.parameters).map(([name, value]) => {
    if (ONE_TIME_PARAMETERS.has(name)) return [name, MASK];
    return [name, name === 'error_description' ? steadyText(value) : value];
  });
  return ok({ ...challenge.value, parameters: Object.fromEntries(parameters) });
}
