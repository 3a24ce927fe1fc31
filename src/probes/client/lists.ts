import type { ProbeFailure } from '../../../scoring/observation/probe-result.js';
import type { Probes } from '../../../scoring/observation/probes.js';
import { METHOD_NOT_FOUND } from '../../../scoring/observation/read-list.js';
import type { ListKind, McpClient } from '../../mcp/index.js';
import { NOT_CLAIMED } from '../results.js';

const SAYS_NO_SUCH_METHOD = /method not (?:found|supported)|(?:unknown|unsupported) method/i;

/** Reads one list. Tools are asked for even when undeclared, since clients will find and call them. */
export async function probeList(client: McpClient, kind: ListKind): Promise<Probes[ListKind]> {
  const declared = Boolean(client.handshake.capabilities[kind === 'resourceTemplates' ? 'resources' : kind]);
  if (!declared && kind !== 'tools') return NOT_CLAIMED;

  const list = await client.list(kind);
  return !declared && list.state === 'failed' && lacksMethod(list) ? NOT_CLAIMED : list;
}

function lacksMethod({ cause, rpcCode, detail }: ProbeFailure): boolean {
  return cause === 'rpc_error' && (rpcCode === METHOD_NOT_FOUND || SAYS_NO_SUCH_METHOD.test(detail));
}
