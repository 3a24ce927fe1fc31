import type { Endpoint } from './observation/observation.js';
import type { FailureCause, ProbeResult } from './observation/probe-result.js';
import type { Probes } from './observation/probes.js';
import { LIST_PROBES, listOf } from './observation/read-list.js';
import type { Status } from './report.js';

export interface StatusResult {
  readonly status: Status;
  readonly reason?: string;
}

const STATUS_WITHOUT_HANDSHAKE: Readonly<Record<FailureCause, Status>> = {
  dns: 'unreachable',
  tls: 'unreachable',
  refused: 'unreachable',
  reset: 'unreachable',
  timeout: 'unreachable',
  server_error: 'unreachable',
  process_exited: 'unreachable',
  local_network: 'unreachable',
  internal: 'unreachable',
  auth_required: 'auth_required',
  payment_required: 'auth_required',
  throttled: 'throttled',
  not_mcp: 'not_mcp',
  unsupported_version: 'not_mcp',
  http_error: 'not_mcp',
  rpc_error: 'not_mcp',
  invalid_reply: 'not_mcp',
  too_large: 'not_mcp',
  too_deep: 'not_mcp',
  too_many_pages: 'not_mcp',
  too_many_items: 'not_mcp',
  too_many_redirects: 'not_mcp',
  private_address: 'not_probed',
  opted_out: 'not_probed',
};

/** The status of one endpoint. `reason` is a failure's cause, or why the endpoint was not probed. */
export function statusOf(endpoint: Endpoint): StatusResult {
  if (!endpoint.probed) return { status: 'not_probed', reason: endpoint.reason };
  const { probes, package: record } = endpoint;
  if (record && record.outcome !== 'started') {
    // Any other failure may come from our made-up values or the sandbox's closed network.
    if (record.fault === 'theirs') return { status: 'unreachable', reason: record.outcome };
    return { status: 'not_probed', reason: 'package_not_started' };
  }
  const { handshake } = probes;
  if (Object.values(probes).some(isThrottled)) return { status: 'throttled' };
  if (handshake.state === 'missing') return { status: 'not_probed', reason: 'skipped' };
  if (handshake.state === 'failed') {
    return { status: STATUS_WITHOUT_HANDSHAKE[handshake.cause], reason: handshake.cause };
  }
  return statusOfLists(probes);
}

export function isDead(status: Status): boolean {
  return status === 'unreachable' || status === 'not_mcp';
}

/** Whether the server asked for credentials or payment, which is no outage. */
export function isGated(result: ProbeResult<unknown>): boolean {
  return result.state === 'failed' && STATUS_WITHOUT_HANDSHAKE[result.cause] === 'auth_required';
}

function isThrottled(result: ProbeResult<unknown>): boolean {
  return result.state === 'failed' && result.cause === 'throttled';
}

function statusOfLists(probes: Probes): StatusResult {
  const lists = LIST_PROBES.map((id) => listOf(probes, id));
  const listsSomething = lists.some((list) => list.state === 'ok' && list.value.items.length > 0);
  const gate = (listsSomething ? [listOf(probes, 'tools')] : lists).find(isGated);
  if (gate?.state === 'failed') return { status: 'auth_required', reason: gate.cause };
  return { status: listsSomething || lists.some((list) => list.state !== 'ok') ? 'live' : 'empty' };
}
