import { mockServer, RpcFault } from '../../support/mock-server.js';

export const FORECAST = {
  name: 'get_forecast',
  description: 'Returns the weather forecast for one city.',
  inputSchema: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
};
export const PROBE_IDS = [
  'broken_json',
  'wrong_version',
  'missing_parameter',
  'wrong_type',
  'request_in_time',
  'call_in_time',
  'content_items',
  'result_schema',
  'not_null',
  'not_empty',
];

export const text = (words) => ({ content: [{ type: 'text', text: words }] });
export const never = () => new Promise(() => undefined);

/** A handler that refuses what `FORECAST`'s schema forbids, and gives the rest to `answer`. */
export const strictly = (answer) => (args, exchange) => {
  if (typeof args.city !== 'string') throw new RpcFault(-32602, 'city must be a string');
  return answer(args, exchange);
};

/** The options of a server that passes every probe, until `answer` or another of them plants a fault. */
export function planted({ answer = () => text('Sunny.'), ...options } = {}) {
  return { era: 'legacy', tools: [FORECAST], calls: { get_forecast: strictly(answer) }, ...options };
}

export const plantedServer = (options) => mockServer(planted(options));

export const idsOf = ({ probes }, status) =>
  probes.filter((probe) => probe.status === status).map(({ id }) => id);
export const probeOf = ({ probes }, wanted) => probes.find(({ id }) => id === wanted);
