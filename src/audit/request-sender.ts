import type { JsonObject } from '../../json/values.js';
import type { McpClient, Reconnector, RequestOutcome } from '../mcp/index.js';
import { type AuditedBehaviour, behaviourOf } from './behaviour.js';
import type { TimeBudget } from './budget.js';
import type { PlannedCall } from './types.js';

/** Turns a well-formed request into what is sent. */
export type Corruption = (request: JsonObject) => JsonObject | string;

/** Sends the audit's requests, and reconnects after a crash. */
export class RequestSender {
  readonly #connection: Reconnector<McpClient>;
  readonly #budget: TimeBudget;
  readonly #timeoutMs: number;

  constructor(connection: Reconnector<McpClient>, budget: TimeBudget, timeoutMs: number) {
    this.#connection = connection;
    this.#budget = budget;
    this.#timeoutMs = timeoutMs;
  }

  async call(
    { kind, tool, arguments: args }: PlannedCall,
    definition: JsonObject | undefined,
  ): Promise<AuditedBehaviour> {
    const client = await this.#client();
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

  /** Sends a malformed `tools/list`, which is harmless however the server takes it. */
  async sendMalformed(corrupt: Corruption): Promise<AuditedBehaviour> {
    const client = await this.#client();
    if (!client) return DOWN;
    const message = corrupt(client.envelope('tools/list', {}));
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

  #read(client: McpClient, outcome: RequestOutcome, definition?: JsonObject): AuditedBehaviour {
    if (this.#budget.remainingMs === 0)
      return { kind: 'unseen', detail: 'the audit’s time ran out', elapsedMs: 0 };
    const reply = behaviourOf(outcome, definition);
    if (reply.kind === 'crash') this.#connection.markLost(client);
    return reply;
  }

  #client(): Promise<McpClient | undefined> {
    return this.#connection.current().catch(() => undefined);
  }
}

const DOWN: AuditedBehaviour = {
  kind: 'unseen',
  detail: 'the server did not come back after an earlier request',
  elapsedMs: 0,
};
