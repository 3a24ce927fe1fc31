import type { JsonObject } from '../../../json/values.js';
import { LIST_TIMEOUTS, type ListResult, outcomeOf, readList } from '../../mcp/index.js';
import { failed } from '../../net/index.js';
import { CHECK_TIMEOUT_MS } from '../limits.js';
import type { SessionLog } from '../log/session-log.js';
import { freshId, isModern, metaOf } from '../messages/fields.js';
import type { AgentHeaders } from '../upstream/upstream.js';
import { PendingRequest } from './pending-request.js';
import type { ForwardResult, Relay } from './relay.js';

/** Who the agent last was. The proxy's own listings are made as that agent, so the server shows the same list. */
export interface AgentIdentity {
  readonly message: JsonObject;
  readonly headers: AgentHeaders;
}

export interface ListReading {
  readonly list: ListResult;
  /** What came of the last page that was asked for. */
  readonly last: ForwardResult | undefined;
}

const OF_ONE_MESSAGE = /^(?:mcp-method|mcp-name|mcp-param-.*|last-event-id)$/;
const OF_THE_CLIENT = /^io\.modelcontextprotocol\/(?:protocolVersion|clientCapabilities|clientInfo)$/;

/** Reads the server's lists to their last page, inside the agent's session. */
export class ListReader {
  readonly #relay: Relay;
  readonly #log: SessionLog;
  readonly #timeoutMs: number;
  readonly #underWay = new Set<PendingRequest>();
  #isStopped = false;

  constructor(relay: Relay, log: SessionLog, timeoutMs: number) {
    this.#relay = relay;
    this.#log = log;
    this.#timeoutMs = timeoutMs;
  }

  /** With `first`, the first page is the answer to the agent's own request. */
  async read(
    kind: 'tools' | 'prompts',
    identity: AgentIdentity,
    first?: PendingRequest,
  ): Promise<ListReading> {
    const silenceMs = first ? this.#timeoutMs : Math.min(this.#timeoutMs, CHECK_TIMEOUT_MS);
    let last: ForwardResult | undefined;
    const ask = async (method: string, params: JsonObject | undefined) => {
      const request = first && !last ? first : this.#ownRequest(method, params, identity);
      this.#underWay.add(request);
      request.isCancelled ||= this.#isStopped;
      last = await this.#relay.pass(request, { silenceMs });
      this.#underWay.delete(request);
      return sentRequestOf(request.message, last);
    };
    const list = await readList(kind, {
      ask,
      onInvalidCursor: () => undefined,
      timeoutMs: LIST_TIMEOUTS * silenceMs,
    });
    return { list, last };
  }

  stop(reason: Error): void {
    this.#isStopped = true;
    for (const request of this.#underWay) request.abandon(reason);
  }

  #ownRequest(
    method: string,
    page: JsonObject | undefined,
    { message, headers }: AgentIdentity,
  ): PendingRequest {
    const _meta = Object.fromEntries(
      Object.entries(metaOf(message)).filter(([key]) => OF_THE_CLIENT.test(key)),
    );
    const params = isModern(message) ? { ...page, _meta } : page;
    const own = { jsonrpc: '2.0', id: freshId(), method, ...(params && { params }) };
    const lasting = Object.fromEntries(
      Object.entries(headers).filter(([name]) => !OF_ONE_MESSAGE.test(name)),
    );
    return new PendingRequest(own, { headers: lasting, emit: () => undefined }, this.#log.trace(own));
  }
}

function sentRequestOf(sent: JsonObject, passed: ForwardResult) {
  const method = String(sent.method);
  if ('exchange' in passed) return { sent, ...passed, outcome: outcomeOf(passed.exchange, method) };
  const failure = failed(
    passed.failure?.cause ?? 'internal',
    passed.failure?.words ?? 'the listing was cancelled',
  );
  return { sent, outcome: { kind: 'failed', failure, method, elapsedMs: 0 } as const };
}
