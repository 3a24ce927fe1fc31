import type { JsonObject } from '../../json/values.js';
import type { McpClient, Outcome, Reconnector } from '../mcp/index.js';
import type { Budget } from './budget.js';
import { behaviourOf, type Reply } from './read-reply.js';
import type { PlannedCall } from './types.js';

/** Turns a well-formed request into what is sent. */
export type Spoiler = (request: JsonObject) => JsonObject | string;

/** Sends the audit's requests, and reconnects after a crash. */
export class Session {
  readonly #connection: Reconnector<McpClient>;
  readonly #budget: Budget;
  readonly #timeoutMs: number;

  constructor(connection: Reconnector<McpClient>, budget: Budget, timeoutMs: number) {
    this.#connection = connection;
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
      longStream: true,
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

    const reply = this.#read(
      client,
      await client.sendRaw(message, { timeoutMs: Math.min(client.malformedLineWaitMs(), timeoutMs) }),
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

  #read(client: McpClient, outcome: Outcome, definition?: JsonObject): Reply {
    if (this.#budget.remainingMs === 0)
      return { kind: 'unseen', detail: 'the audit’s time ran out', elapsedMs: 0 };
    const reply = behaviourOf(outcome, definition);
    if (reply.kind === 'crash') this.#connection.markLost(client);
    return reply;
  }

  #working(): Promise<McpClient | undefined> {
    return this.#connection.current().catch(() => undefined);
  }
}

const DOWN: Reply = {
  kind: 'unseen',
  detail: 'the server did not come back after an earlier request',
  elapsedMs: 0,
};
