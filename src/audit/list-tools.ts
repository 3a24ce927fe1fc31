import { type McpClient, RPC_CODES } from '../mcp/index.js';
import { NetError } from '../net/index.js';
import type { Budget } from './budget.js';
import type { Trial } from './gather.js';
import { isObstacle } from './obstacle.js';
import type { Obstacle } from './types.js';

export interface ToolListing {
  /** `null` when they could not be read, for the reason in `failure`. */
  readonly tools: readonly unknown[] | null;
  readonly failure?: Obstacle;
  readonly trial: Trial;
}

/** Throws a `NetError` when we were shut out or the time ran out. */
export async function listTools(client: McpClient, budget: Budget, timeoutMs: number): Promise<ToolListing> {
  const startedAt = performance.now();
  const list = await client.list('tools', { timeoutMs });
  const elapsedMs = performance.now() - startedAt;
  if (list.state === 'ok' || list.rpcCode === RPC_CODES.methodNotFound) {
    const seen = { detail: 'listed', elapsedMs: client.latencies().at(-1) ?? elapsedMs };
    const reply = { ...seen, kind: 'success', substance: 'something', faults: [] } as const;
    return { tools: list.state === 'ok' ? list.value.items : [], trial: { kind: 'list', reply } };
  }
  if (isObstacle(list.cause) || budget.remainingMs === 0) throw new NetError(list);
  const kind = list.cause === 'timeout' ? 'timeout' : 'unseen';
  return {
    tools: null,
    failure: list,
    trial: { kind: 'list', reply: { kind, detail: `tools/list: ${list.detail}`, elapsedMs } },
  };
}
