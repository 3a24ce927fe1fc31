import { NOT_ATTEMPTED, type ProbeResult } from '../../scoring/observation/probe-result.js';
import type { Probes } from '../../scoring/observation/probes.js';
import { isGated } from '../../scoring/status.js';
import { ConnectError, type McpClient, type Reconnector, type Target } from '../mcp/index.js';

import type { Documents } from './documents/fetch-documents.js';

/** One endpoint while it is being probed. */
export interface Visit {
  readonly target: Target;
  /** The client after its handshake, or why there is none. */
  readonly client: McpClient | ConnectError;
  /** Reconnects for a probe that may meet a broken session. Absent without a handshake. */
  readonly connection?: Reconnector<McpClient>;
  readonly documents: Documents;
  /** Look for a card only here. */
  readonly cardUrls?: readonly string[];
  /** The results so far. */
  readonly probes: Probes;
}

export interface Probe<Value> {
  /** It sends nothing, so it runs even after the server has stopped answering. */
  readonly passive?: boolean;
  run(visit: Visit): ProbeResult<Value> | Promise<ProbeResult<Value>>;
  /** Masks what differs from one request to the next, so that an unchanged server gives an unchanged value. */
  withoutVolatile?(value: Value): Value;
}

export interface ConnectedVisit extends Visit {
  readonly client: McpClient;
  readonly connection: Reconnector<McpClient>;
}

/** Runs only after a handshake. */
export function whenConnected<Value>(
  run: (visit: ConnectedVisit) => ReturnType<Probe<Value>['run']>,
): Probe<Value>['run'] {
  return (visit) => (isConnected(visit) ? run(visit) : NOT_ATTEMPTED);
}

function isConnected(visit: Visit): visit is ConnectedVisit {
  return !(visit.client instanceof ConnectError) && visit.connection !== undefined;
}

/** Runs for a remote that made the handshake or asked for credentials. A dead one is asked nothing more. */
export function whenAnswering<Value>(
  run: (endpoint: URL, visit: Visit) => ReturnType<Probe<Value>['run']>,
): Probe<Value>['run'] {
  return (visit) => {
    const { target, client } = visit;
    const isDead = client instanceof ConnectError && !isGated(client.failure);
    return target.kind !== 'http' || isDead ? NOT_ATTEMPTED : run(new URL(target.url), visit);
  };
}
