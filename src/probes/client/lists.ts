import type { ProbeFailure } from '../../../scoring/observation/probe-result.js';
import { NOT_CLAIMED } from '../../../scoring/observation/probe-result.js';
import type { Probes, ProbeValue } from '../../../scoring/observation/probes.js';
import { METHOD_NOT_FOUND } from '../../../scoring/observation/read-list.js';
import type { ListKind, McpClient } from '../../mcp/index.js';
import { type Probe, whenConnected } from '../define-probe.js';

const SAYS_NO_SUCH_METHOD = /method not (?:found|supported)|(?:unknown|unsupported) method/i;

/** Reads one list. Tools are asked for even when undeclared, since clients will find and call them. */
export function list(kind: ListKind): Probe<ProbeValue<ListKind>> {
  return { run: whenConnected(({ client }) => readList(client, kind)) };
}

async function readList(client: McpClient, kind: ListKind): Promise<Probes[ListKind]> {
  const declared = Boolean(client.handshake.capabilities[kind === 'resourceTemplates' ? 'resources' : kind]);
  if (!declared && kind !== 'tools') return NOT_CLAIMED;

  const result = await client.list(kind);
  return !declared && result.state === 'failed' && lacksMethod(result) ? NOT_CLAIMED : result;
}

function lacksMethod({ cause, rpcCode, detail }: ProbeFailure): boolean {
  return cause === 'rpc_error' && (rpcCode === METHOD_NOT_FOUND || SAYS_NO_SUCH_METHOD.test(detail));
}
