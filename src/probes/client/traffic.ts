import { isObject } from '../../../json/values.js';
import { ok } from '../../../scoring/observation/probe-result.js';
import type { ProbeValue } from '../../../scoring/observation/probes.js';
import { type Probe, whenConnected } from '../define-probe.js';
import { maskVolatile } from '../running/mask-volatile.js';

export const traffic: Probe<ProbeValue<'traffic'>> = {
  passive: true,
  run: whenConnected(({ client }) => ok(client.traffic())),
  withoutVolatile({ transportDeviations, envelopeDeviations, serverRequests }) {
    const masked = (deviations: typeof transportDeviations) =>
      deviations.map((deviation) => ({ ...deviation, detail: maskVolatile(deviation.detail) }));
    return {
      transportDeviations: masked(transportDeviations),
      envelopeDeviations: masked(envelopeDeviations),
      serverRequests: serverRequests.map((request) => ({ ...request, params: withoutIds(request.params) })),
    };
  },
};

/** An elicitation has a new id each time, which its URL repeats. */
function withoutIds(params: unknown): unknown {
  if (!isObject(params)) return params;
  const { _meta, elicitationId, ...rest } = params;
  if (typeof rest.url !== 'string') return rest;
  const [origin = ''] = /^[^/]*\/\/[^/?#]*/.exec(rest.url) ?? [];
  return { ...rest, url: origin + maskVolatile(rest.url.slice(origin.length)) };
}
