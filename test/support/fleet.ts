import { setTimeout as sleep } from 'node:timers/promises';
import { answer, DEFAULT_TOOLS } from './mock-mcp.js';
import { registryRow, startMockRegistry } from './mock-registry.js';
import { listenOnLoopback } from './mock-server.js';

const SERVER_PATH = /\/s\/(\d+)\/mcp/;
const SALES_PAGE = '<!doctype html><title>Tools for agents</title><p>Ask us about MCP.</p>';
const FROZEN_TOOLS = Object.freeze([...DEFAULT_TOOLS]);

/** Each behaviour as options of a mock server. */
const BEHAVIOURS = {
  live: {},
  gated: { oauth: true },
  not_mcp: {
    intercept: ({ httpMethod, send }) =>
      httpMethod === 'GET' ? send(200, SALES_PAGE, { 'content-type': 'text/html' }) : send(405),
  },
  unreachable: { intercept: ({ send }) => send(503) },
  throttled: { intercept: ({ send }) => send(429) },
  reset: { intercept: ({ request }) => request.socket.destroy() },
  silent: { intercept: () => true },
};

/** The status that a census should give a server of each behaviour. */
export const STATUS_OF_BEHAVIOUR = {
  live: 'live',
  gated: 'auth_required',
  not_mcp: 'not_mcp',
  unreachable: 'unreachable',
  throttled: 'throttled',
  reset: 'unreachable',
  silent: 'unreachable',
};

/** `count` distinct loopback addresses, none of them 127.0.0.1. */
function loopbackHosts(count) {
  return Array.from({ length: count }, (_, index) => `127.1.${Math.floor(index / 250)}.${(index % 250) + 1}`);
}

/** The public registry's mix of behaviours, spread evenly over any run of indexes. */
export function censusBehaviour(index) {
  const share = (index * 0.618_033_988_75) % 1;
  if (share < 0.592) return 'live';
  if (share < 0.848) return 'gated';
  return share < 0.935 ? 'not_mcp' : 'unreachable';
}

/**
 * Serves many MCP servers behind a registry, on one listener a host. A server is made from its index for
 * each request, so a fleet of 100,000 holds no more than its counters.
 *
 * - `count`: how many servers. `hosts`: a number (default 8) or a list of 127.x.y.z addresses.
 * - `hostOf(index)`: a server's place in `hosts`; by default they take turns.
 * - `server(index)`: `{ behaviour, latencyMs, name, listing, ...options of a mock server }`, all optional. A
 *   behaviour is a key of `STATUS_OF_BEHAVIOUR`; `listing` holds fields for `registryRow`; the era is
 *   `legacy` unless given. Freeze a tool list that many servers share, and it is serialised only once.
 * - `latencyMs`: added to every reply. `onRequest({ index, host, exchange })` sees each request arrive;
 *   `index` is `null` for an origin's shared documents.
 *
 * `server`, `latencyMs` and `onRequest` can be changed later on the returned object.
 */
export async function startFleet({ count, hosts = 8, hostOf = (index) => index, ...changeable }) {
  const addresses = Array.isArray(hosts) ? hosts : loopbackHosts(hosts);
  const sessions = new Map();
  const listeners = await Promise.all(
    addresses.map((host) => listenOnLoopback(host, 0, (exchange) => serve(exchange, host))),
  );
  const fleet = {
    server: () => ({}),
    latencyMs: 0,
    onRequest: undefined as ((request: object) => void) | undefined,
    /** Set by `holdAllButTwo`. */
    admit: undefined as ((index: number) => Promise<void>) | undefined,
    ...changeable,
    count,
    hosts: addresses,
    /** Requests so far, by server index. */
    requestCounts: new Uint32Array(count),
    /** Requests so far for each shared document, by URL. */
    sharedRequestCounts: new Map(),
    totalRequests: 0,
    nameOf: (index) => fleet.server(index).name ?? `test.fleet/server-${index}`,
    urlOf: (index) => `${listeners[hostOf(index) % listeners.length].origin}/s/${index}/mcp`,
    rowOf: (index) =>
      registryRow(fleet.nameOf(index), { url: fleet.urlOf(index), ...fleet.server(index).listing }),
    resetCounts() {
      fleet.requestCounts.fill(0);
      fleet.sharedRequestCounts.clear();
      fleet.totalRequests = 0;
    },
  };
  const registry = await startMockRegistry({ rows: fleet.rowOf, count });
  const close = async () => void (await Promise.all([registry, ...listeners].map((part) => part.close())));
  return Object.assign(fleet, { registry, registryUrl: registry.url, close });

  async function serve(exchange, host) {
    const found = Number(SERVER_PATH.exec(exchange.path)?.[1]);
    const index = found < count ? found : null;
    record(index, exchange);
    fleet.onRequest?.({ index, host, exchange });
    if (index !== null) await fleet.admit?.(index);
    const {
      behaviour = 'live',
      latencyMs = fleet.latencyMs,
      ...own
    } = index === null ? {} : fleet.server(index);
    if (latencyMs > 0) await sleep(latencyMs);
    // Every origin is also the issuer for its gated servers.
    if (index === null) return answer(exchange, { path: '/s/none/mcp', oauth: true }, sessions);
    const options = { era: 'legacy', tools: FROZEN_TOOLS, ...BEHAVIOURS[behaviour], ...own };
    return answer(exchange, { ...options, path: `/s/${index}/mcp` }, sessions);
  }

  function record(index, { origin, path }) {
    fleet.totalRequests++;
    if (index !== null) fleet.requestCounts[index]++;
    else
      fleet.sharedRequestCounts.set(origin + path, (fleet.sharedRequestCounts.get(origin + path) ?? 0) + 1);
  }
}
