import { isObject, type JsonObject, nameOf } from '../../json/values.js';
import { headerFault } from '../../scoring/replies/header-fault.js';
import { failed } from '../net/index.js';
import { ConnectError } from './connect-error.js';
import type { Conversation, SentRequest } from './conversation.js';
import { type CompletedHandshake, initialize } from './handshake.js';
import { LATE_TOOLS_WAITS_MS, LIST_TIMEOUTS } from './limits.js';
import { paramHeaders } from './mcp-headers.js';
import { RPC_CODES, withModernMeta } from './protocol.js';
import { readList } from './read-list.js';
import { readReply } from './read-reply.js';
import { isSessionLost } from './reconnect.js';
import type {
  CallOptions,
  Challenge,
  Handshake,
  ListKind,
  ListResult,
  McpClient,
  RequestOptions,
  RequestOutcome,
  Traffic,
} from './types.js';

const MIN_LINE_WAIT_MS = 300;
const LINE_WAIT_IN_LATENCIES = 10;

export class ConnectedClient implements McpClient {
  readonly handshake: Handshake;
  readonly handshakeMs: number;
  readonly tlsProtocol: string | null;
  readonly #conversation: Conversation;
  readonly #release: (() => Promise<void>) | undefined;
  #listedTools: readonly unknown[] = [];
  #renewal: Promise<boolean> | undefined;
  #closing: Promise<void> | undefined;

  /** `release` frees what was made for this client alone. */
  constructor({ conversation, handshake, request }: CompletedHandshake, release?: () => Promise<void>) {
    this.handshake = handshake;
    this.handshakeMs = request.outcome.elapsedMs;
    this.tlsProtocol = request.exchange?.head?.tlsProtocol ?? null;
    this.#conversation = conversation;
    this.#release = release;
  }

  latencies(): readonly number[] {
    return [...this.#conversation.record.latencies];
  }

  challenge(): Challenge | null {
    return this.#conversation.record.challenge;
  }

  traffic(): Traffic {
    return this.#conversation.record.traffic();
  }

  async list(kind: ListKind, options: RequestOptions = {}): Promise<ListResult> {
    let list = await this.#readList(kind, options);
    const { tools } = this.handshake.capabilities;
    if (kind !== 'tools' || !isObject(tools) || tools.listChanged !== true) return list;
    // Asking again works on every transport, where `list_changed` needs a stream that is held open.
    for (const waitMs of LATE_TOOLS_WAITS_MS) {
      if (list.state !== 'ok' || list.value.items.length > 0) break;
      await this.#conversation.pause(waitMs, options);
      list = await this.#readList(kind, options);
    }
    return list;
  }

  async #readList(kind: ListKind, options: RequestOptions): Promise<ListResult> {
    const list = await readList(kind, {
      ask: (method, params) => this.#ask(method, params, options),
      onInvalidCursor: (method, cursor) =>
        this.#conversation.onDeviation('invalid_cursor', method, `nextCursor is a ${typeof cursor}`),
      onEmptyCursorRefused: (method) =>
        this.#conversation.onDeviation(
          'empty_cursor_refused',
          method,
          'nextCursor is "", which is then refused',
        ),
      timeoutMs: LIST_TIMEOUTS * (options.timeoutMs ?? this.#conversation.timeoutMs),
    });
    if (kind === 'tools' && list.state === 'ok') this.#listedTools = list.value.items;
    return list;
  }

  async request(method: string, params?: JsonObject, options: RequestOptions = {}): Promise<RequestOutcome> {
    return (await this.#ask(method, params, options)).outcome;
  }

  async callTool(name: string, args: unknown, options: CallOptions = {}): Promise<RequestOutcome> {
    const schema = this.#isModern ? (options.inputSchema ?? this.#schemaOf(name)) : undefined;
    const fault = this.handshake.transport === 'stdio' ? undefined : headerFault(schema);
    if (fault) {
      const failure = failed(
        'invalid_reply',
        `a client must not call this tool: inputSchema${fault.pointer}: ${fault.problem}`,
      );
      return { kind: 'failed', failure, method: 'tools/call', elapsedMs: 0 };
    }
    const mirrored = paramHeaders(schema, args);
    const headers = { ...mirrored, ...options.headers };
    const { sent, outcome } = await this.#ask(
      'tools/call',
      { name, arguments: args },
      { ...options, headers },
    );
    const wasAbandoned =
      outcome.kind === 'failed' && (outcome.failure.cause === 'timeout' || options.signal?.aborted);
    // Over stateless HTTP, closing the request has cancelled it already.
    if (wasAbandoned && (!this.#isModern || this.handshake.transport === 'stdio')) {
      this.#conversation.notify('notifications/cancelled', { requestId: sent.id });
    }
    return outcome;
  }

  envelope(method: string, params?: JsonObject): JsonObject {
    return this.#conversation.envelope(
      method,
      this.#isModern ? withModernMeta(params, this.#conversation.capabilities) : params,
    );
  }

  async sendRaw(message: JsonObject | string, options: RequestOptions = {}): Promise<RequestOutcome> {
    return (await this.#conversation.send(message, { ...options, raw: true, provoking: true })).outcome;
  }

  malformedLineWaitMs(): number {
    return Math.max(MIN_LINE_WAIT_MS, (this.latencies().at(-1) ?? 0) * LINE_WAIT_IN_LATENCIES);
  }

  async endSession(): Promise<string | undefined> {
    return this.#conversation.transport.endSession?.();
  }

  close(): Promise<void> {
    this.#closing ??= this.#conversation.transport.close().finally(this.#release);
    return this.#closing;
  }

  get #isModern(): boolean {
    return this.handshake.era === 'modern';
  }

  #schemaOf(name: string): unknown {
    const tool = this.#listedTools.find((item) => nameOf(item) === name);
    return isObject(tool) ? tool.inputSchema : undefined;
  }

  async #ask(method: string, params: JsonObject | undefined, options: RequestOptions): Promise<SentRequest> {
    const send = () => this.#conversation.send(this.envelope(method, params), options);
    let request = await send();
    if (!options.provoking && this.#lostSession(request.outcome) && (await this.#renewSession())) {
      if (method !== 'tools/call') request = await send();
      // If a new session also gets a 404, the method was the cause.
      if (!this.#lostSession(request.outcome))
        this.#conversation.onDeviation('session_lost', method, 'HTTP 404');
    }
    this.#conversation.record.addAsks(request.outcome);
    if (!options.provoking) this.#conversation.note(request);
    return request;
  }

  #lostSession(outcome: RequestOutcome): boolean {
    if (!this.handshake.sessionIssued || this.#isModern || this.#closing) return false;
    const { kind, httpStatus, rpcCode } = readReply(outcome);
    const isError = kind === 'rpc_error' || outcome.kind === 'not_json_rpc';
    return isError && isSessionLost(httpStatus, rpcCode) && rpcCode !== RPC_CODES.invalidParams;
  }

  /** Requests that lose the session together share one new handshake. */
  #renewSession(): Promise<boolean> {
    this.#renewal ??= initialize(this.#conversation).then((attempt) => {
      this.#renewal = undefined;
      return !(attempt instanceof ConnectError);
    });
    return this.#renewal;
  }
}
