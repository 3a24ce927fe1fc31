import { isObject, type JsonObject, nameOf } from '../../../json/values.js';
import type { ProbeFailure } from '../../../scoring/observation/probe-result.js';
import { UnobservableError } from '../../common/errors.js';
import { type McpClient, RPC_CODES } from '../../mcp/index.js';
import { NetError } from '../../net/index.js';
import { refusalIn } from './refusal.js';
import { type Reply, readReply, type Silence, silence } from './reply.js';

export type Tools = ReadonlyMap<string, JsonObject>;

interface Open {
  readonly client: McpClient;
  /** `null` when they could not be listed. */
  readonly tools: Tools | null;
}

/** `failure` is absent when the server was never asked, as when no token could be had. */
interface Shut {
  readonly reply: Silence;
  readonly failure?: ProbeFailure;
}

/** One tier's connection. After a crash it is opened anew, so that one fault hides no other and clean-up runs. */
export class Line {
  readonly #connect: () => Promise<McpClient>;
  readonly #refusals: readonly string[];
  #state: Promise<Open | Shut> | undefined;

  constructor(connect: () => Promise<McpClient>, refusals: readonly string[]) {
    this.#connect = connect;
    this.#refusals = refusals;
  }

  open(): Promise<Open | Shut> {
    this.#state ??= this.#dial();
    return this.#state;
  }

  async call(tool: string, args: JsonObject, timeoutMs: number | undefined): Promise<Reply> {
    const opening = this.open();
    const state = await opening;
    if ('reply' in state) return state.reply;
    const { client, tools } = state;
    const outcome = await client.callTool(tool, args, {
      timeoutMs,
      inputSchema: tools?.get(tool)?.inputSchema,
    });
    const cause = outcome.kind === 'failed' ? outcome.failure.cause : undefined;
    const isBroken =
      cause === 'process_exited' || (cause === 'reset' && client.handshake.transport === 'sse');
    if (isBroken && this.#state === opening) {
      this.#state = undefined;
      await client.close();
    }
    return readReply(outcome, this.#refusals);
  }

  async close(): Promise<void> {
    const state = await this.#state?.catch(() => undefined);
    if (state && 'client' in state) await state.client.close();
  }

  async #dial(): Promise<Open | Shut> {
    try {
      const client = await this.#connect();
      return { client, tools: await toolsOf(client) };
    } catch (error) {
      if (error instanceof NetError)
        return { reply: this.#turnedAway(error.failure), failure: error.failure };
      if (error instanceof UnobservableError) return { reply: silence('unreachable', error.message) };
      throw error;
    }
  }

  #turnedAway({ cause, detail, httpStatus, rpcCode }: ProbeFailure): Silence {
    const channel = rpcCode === undefined ? 'error_text' : 'rpc_error';
    const answered = httpStatus !== undefined || rpcCode !== undefined || cause === 'process_exited';
    const by = answered
      ? refusalIn({ message: detail, httpStatus, rpcCode, channel }, this.#refusals)
      : undefined;
    if (by || cause === 'auth_required') return silence('tier_drift', detail, by ?? channel);
    return silence('unreachable', detail);
  }
}

async function toolsOf(client: McpClient): Promise<Tools | null> {
  const list = await client.list('tools');
  if (list.state !== 'ok') return list.rpcCode === RPC_CODES.methodNotFound ? new Map() : null;
  const named = list.value.items.filter(isObject).filter((tool) => nameOf(tool) !== '');
  return new Map(named.map((tool) => [nameOf(tool), tool]));
}
