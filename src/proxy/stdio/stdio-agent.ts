import { isObject, type JsonObject } from '../../../json/values.js';
import { isCall, isVersionToken, type MessageExchange, retry } from '../../mcp/index.js';
import { MAX_STDIO_BYTES, MAX_STDIO_REQUESTS } from '../limits.js';
import { type AgentResponse, forRevision, lostSession, replyIn } from '../messages/answer.js';
import { isModern } from '../messages/fields.js';
import type { AgentInput } from '../messages/parse-body.js';
import { wireText } from '../messages/wire-text.js';
import { isLasting } from '../session/relay.js';
import type { Session } from '../session/session.js';
import { type AgentHeaders, SESSION_HEADER, VERSION_HEADER, type WhenReady } from '../upstream/upstream.js';

const RECONNECT_MS = { least: 250, most: 30_000 };

export interface AgentEvents {
  write(line: string): void;
  readonly whenReady: WhenReady;
  onExpired(): void;
}

/** Does for an agent on stdio what an HTTP client does for itself: it holds the session id and the stream. */
export class StdioAgent {
  readonly #session: Session;
  readonly #events: AgentEvents;
  readonly #unanswered = new Map<Promise<void>, number>();
  #headers: AgentHeaders = {};
  /** Later requests wait for the handshake, since a script may send them all at once. */
  #handshake: Promise<unknown> = Promise.resolve();
  #isListening = false;
  #onAnswer: (() => void) | undefined;

  constructor(session: Session, events: AgentEvents) {
    this.#session = session;
    this.#events = events;
    session.listener = { emit: this.#emit, whenReady: events.whenReady };
  }

  get isFull(): boolean {
    const sizes = [...this.#unanswered.values()];
    return sizes.length >= MAX_STDIO_REQUESTS || sizes.reduce((sum, size) => sum + size, 0) > MAX_STDIO_BYTES;
  }

  receive(body: AgentInput, size: number): void {
    const answered = this.#answer(body).finally(() => {
      this.#unanswered.delete(answered);
      this.#onAnswer?.();
    });
    if (body.kind !== 'single' || !isLasting(body.message)) this.#unanswered.set(answered, size);
  }

  nextAnswer(): Promise<void> {
    return new Promise((resolve) => {
      this.#onAnswer = resolve;
    });
  }

  /** Resolves once each request that will end by itself has its answer. */
  async finish(): Promise<void> {
    await Promise.all(this.#unanswered.keys());
  }

  /** Tells the server that its session is over. It may refuse, or be gone. */
  async leave(): Promise<void> {
    if (SESSION_HEADER in this.#headers)
      await this.#session.upstream.endSession(this.#headers).catch(() => undefined);
  }

  readonly #emit = (message: JsonObject | undefined): void => {
    if (message) this.#events.write(wireText(message));
  };

  async #answer(body: AgentInput): Promise<void> {
    if (body.kind === 'malformed')
      return this.#emit(this.#replyTo(body.value, this.#session.refuse(body.value, body)));
    if (body.kind === 'single') return this.#emit(await this.#inTurn(body.message));
    const replies = await Promise.all(body.values.map((value) => this.#inTurn(value)));
    const texts = replies.filter((reply) => reply !== undefined).map(wireText);
    if (texts.length > 0) this.#events.write(`[${texts.join(',')}]`);
  }

  #inTurn(message: unknown): Promise<JsonObject | undefined> {
    // The server may want the answer to a ping before it ends the handshake.
    if (!isCall(message)) return this.#handle(message);
    const reply = this.#handshake.then(() => this.#handle(message));
    if (message.method === 'initialize' || message.method === 'notifications/initialized')
      this.#handshake = reply;
    return reply;
  }

  async #handle(message: unknown): Promise<JsonObject | undefined> {
    const method = isCall(message) ? message.method : undefined;
    const headers = method === 'initialize' || (isObject(message) && isModern(message)) ? {} : this.#headers;
    const answer = await this.#session.handle(message, {
      headers,
      emit: this.#emit,
      whenReady: this.#events.whenReady,
    });
    if (method === 'initialize') this.#learn(answer);
    if (method === 'notifications/initialized' && this.#session.upstream.ownsSession && !this.#isListening)
      void this.#keepListening();
    if (lostSession(headers, answer)) this.#events.onExpired();
    return this.#replyTo(message, answer);
  }

  #replyTo(message: unknown, answer: AgentResponse): JsonObject | undefined {
    const reply = replyIn(message, answer);
    return reply && forRevision(reply, this.#headers[VERSION_HEADER]);
  }

  #learn({ reply, headers }: AgentResponse): void {
    if (!isObject(reply?.result)) return;
    const [version, id] = [reply.result.protocolVersion, headers?.[SESSION_HEADER]];
    this.#headers = {
      ...(isVersionToken(version) && { [VERSION_HEADER]: version }),
      ...(id !== undefined && { [SESSION_HEADER]: id }),
    };
  }

  /** Holds the server's own stream open, unless the server says that it has none. */
  async #keepListening(): Promise<void> {
    const { signal } = this.#session;
    let resumption: AgentHeaders = {};
    let silentStreams = 0;
    const onMessage = (message: JsonObject, eventId?: string) => {
      if (eventId) resumption = { 'last-event-id': eventId };
      silentStreams = 0;
      this.#emit(message);
    };
    const listen = async () => {
      if (signal.aborted) return undefined;
      const headers = { ...this.#headers, ...resumption };
      return this.#session
        .listen({ headers, onOpen: () => undefined, whenReady: this.#events.whenReady, onMessage })
        .catch(() => undefined);
    };
    const waitAfter = (refusal: MessageExchange | undefined) => {
      if (signal.aborted || (refusal && !isTemporary(refusal.head?.status))) return undefined;
      return Math.min(RECONNECT_MS.least * 2 ** silentStreams++, RECONNECT_MS.most);
    };
    this.#isListening = true;
    await retry(listen, waitAfter, signal);
    this.#isListening = false;
  }
}

/** 409: the server has yet to notice that the earlier stream broke. */
function isTemporary(status = 0): boolean {
  return status === 409 || status === 429 || status > 501;
}
