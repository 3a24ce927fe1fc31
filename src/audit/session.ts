import type { JsonObject } from '../../json/values.js';
import type { McpClient, Outcome } from '../mcp/index.js';
import type { Budget } from './budget.js';
import { type Reply, readReply } from './read-reply.js';
import type { PlannedCall } from './types.js';

// A process may pass over a bad line in silence, as the official SDKs do, which is not worth a whole time-out.
const MIN_SILENCE_MS = 300;
const SILENCE_IN_LATENCIES = 10;

/** Turns a well-formed request into what is sent. */
export type Spoiler = (request: JsonObject) => JsonObject | string;

/** The audit's line to a server. After a crash it is opened anew, so that one fault does not hide the next. */
export class Session {
  #client: Promise<McpClient>;
  readonly #reconnect: () => Promise<McpClient>;
  readonly #budget: Budget;
  readonly #timeoutMs: number;
  readonly #crashed = new WeakSet<McpClient>();

  constructor(client: McpClient, reconnect: () => Promise<McpClient>, budget: Budget, timeoutMs: number) {
    this.#client = Promise.resolve(client);
    this.#reconnect = reconnect;
    this.#budget = budget;
    this.#timeoutMs = timeoutMs;
  }

  async call(
    { kind, tool, arguments: args }: PlannedCall,
    definition: JsonObject | undefined,
  ): Promise<Reply> {
    const client = await this.#working();
    if (!client) return DOWN;
    const options = {
      timeoutMs: this.#timeoutMs,
      provoking: kind !== 'valid',
      inputSchema: definition?.inputSchema,
    };
    return this.#read(
      client,
      await client.callTool(tool, args, options),
      kind === 'valid' ? definition : undefined,
    );
  }

  /** Spoils a `tools/list`, which is harmless however the server takes it. */
  async sendSpoilt(spoil: Spoiler): Promise<Reply> {
    const client = await this.#working();
    if (!client) return DOWN;
    const message = spoil(client.envelope('tools/list', {}));
    const timeoutMs = this.#timeoutMs;
    if (client.handshake.transport !== 'stdio')
      return this.#read(client, await client.sendRaw(message, { timeoutMs }));

    const silenceMs = Math.max(MIN_SILENCE_MS, (client.latencies().at(-1) ?? 0) * SILENCE_IN_LATENCIES);
    const reply = this.#read(
      client,
      await client.sendRaw(message, { timeoutMs: Math.min(silenceMs, timeoutMs) }),
    );
    if (reply.kind !== 'timeout') return reply;
    const next = await client.request('tools/list', {}, { timeoutMs });
    if (next.kind === 'failed') return this.#read(client, next);
    return {
      kind: 'ignored',
      detail: 'it passed over the line, and answered the next',
      elapsedMs: next.elapsedMs,
    };
  }

  async close(): Promise<void> {
    await (await this.#client).close();
  }

  #read(client: McpClient, outcome: Outcome, definition?: JsonObject): Reply {
    if (this.#budget.remainingMs === 0)
      return { kind: 'unseen', detail: 'the audit’s time ran out', elapsedMs: 0 };
    const reply = readReply(outcome, definition);
    if (reply.kind === 'crash') this.#crashed.add(client);
    return reply;
  }

  async #working(): Promise<McpClient | undefined> {
    this.#client = this.#client.then(async (client) => {
      if (!this.#crashed.has(client)) return client;
      await client.close();
      return this.#reconnect().catch(() => client);
    });
    const client = await this.#client;
    return this.#crashed.has(client) ? undefined : client;
  }
}

const DOWN: Reply = {
  kind: 'unseen',
  detail: 'the server did not come back after an earlier request',
  elapsedMs: 0,
};
