import { isObject, type JsonObject, nameOf } from '../../../json/values.js';
import type { ProbeFailure } from '../../../scoring/observation/probe-result.js';
import { UnobservableError } from '../../common/errors.js';
import { type McpClient, RPC_CODES } from '../../mcp/index.js';
import { NetError } from '../../net/index.js';
import { refusalIn } from './refusal.js';
import { type NoReply, noReply } from './reply.js';

/** One tier's connection, or the reason why it has none. A tier that could not connect is not tried again. */
export type TierConnection = {
  close(): Promise<void>;
} /** `tools` is absent when they could not be listed. */ & (
  | { readonly client: McpClient; readonly tools?: ReadonlyMap<string, JsonObject> }
  /** `failure` is absent when the server was never asked, as when no token could be had. */
  | { readonly reply: NoReply; readonly failure?: ProbeFailure }
);

export async function connectTier(
  connect: () => Promise<McpClient>,
  refusals: readonly string[],
): Promise<TierConnection> {
  try {
    const client = await connect();
    return { client, tools: await toolsOf(client), close: () => client.close() };
  } catch (error) {
    const close = async () => undefined;
    if (error instanceof UnobservableError) return { reply: noReply('unreachable', error.message), close };
    if (!(error instanceof NetError)) throw error;
    return { reply: rejectionOf(error.failure, refusals), failure: error.failure, close };
  }
}

function rejectionOf(
  { cause, detail, httpStatus, rpcCode }: ProbeFailure,
  refusals: readonly string[],
): NoReply {
  const channel = rpcCode === undefined ? 'error_text' : 'rpc_error';
  const answered = httpStatus !== undefined || rpcCode !== undefined || cause === 'process_exited';
  const by = answered ? refusalIn({ message: detail, httpStatus, rpcCode, channel }, refusals) : undefined;
  if (by || cause === 'auth_required') return noReply('tier_drift', detail, by ?? channel);
  return noReply('unreachable', detail);
}

async function toolsOf(client: McpClient): Promise<Map<string, JsonObject> | undefined> {
  const list = await client.list('tools');
  if (list.state !== 'ok') return list.rpcCode === RPC_CODES.methodNotFound ? new Map() : undefined;
  const named = list.value.items.filter(isObject).filter((tool) => nameOf(tool) !== '');
  return new Map(named.map((tool) => [nameOf(tool), tool]));
}
