import type { JsonObject } from '../../json/values.js';
import { pause } from '../common/process/pause.js';
import { DEFAULT_TIMEOUT_MS, failureOfError } from '../net/index.js';
import { checkReply } from './check-reply.js';
import { isCall, isId } from './json-rpc.js';
import { outcomeOf } from './outcome.js';
import { CLIENT_CAPABILITIES, RPC_CODES } from './protocol.js';
import { withBackOff } from './retry.js';
import { TrafficRecord } from './traffic-record.js';
import type { MessageExchange, SendOptions, Transport, TransportListener } from './transports/transport.js';
import type { ConnectOptions, RequestOutcome } from './types.js';

/** A server that floods us with requests gets no more answers at once than this. */
const MAX_ANSWERS_IN_FLIGHT = 8;

export interface ConversationOptions extends ConnectOptions {
  readonly redact: (text: string) => string;
}

/** One message sent, and what came of it. */
export interface SentRequest {
  readonly sent: JsonObject;
  readonly outcome: RequestOutcome;
  readonly exchange?: MessageExchange;
}

/** JSON-RPC over one transport: ids, backing off, answers to the server's requests, and the record of it all. */
export class Conversation<Kind extends Transport = Transport> implements TransportListener {
  readonly transport: Kind;
  readonly record: TrafficRecord;
  readonly timeoutMs: number;
  /** What we declare as a client. */
  readonly capabilities: JsonObject;
  readonly #options: ConversationOptions;
  #lastId = 0;
  #answersInFlight = 0;

  constructor(createTransport: (listener: TransportListener) => Kind, options: ConversationOptions) {
    this.#options = options;
    this.timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.capabilities = options.plainClient ? {} : CLIENT_CAPABILITIES;
    this.record = new TrafficRecord(options.redact);
    this.transport = createTransport(this);
  }

  envelope(method: string, params?: JsonObject): JsonObject {
    return { jsonrpc: '2.0', id: ++this.#lastId, method, ...(params && { params }) };
  }

  /** Sends a message and reads the answer. Never rejects. */
  send(message: JsonObject | string, options: SendOptions = {}): Promise<SentRequest> {
    const sent = typeof message === 'string' ? {} : message;
    return this.perform(sent, (settings) => this.transport.send(message, settings), options);
  }

  /** Like `send`, for any step on behalf of a message. */
  async perform(
    sent: JsonObject,
    step: (options: SendOptions) => Promise<MessageExchange>,
    options: SendOptions = {},
  ): Promise<SentRequest> {
    const method = typeof sent.method === 'string' ? sent.method : '';
    const settings = {
      ...options,
      timeoutMs: options.timeoutMs ?? this.timeoutMs,
      signal: this.#signalFor(options),
    };
    const startedAt = performance.now();
    try {
      const onlyOnce = method === 'tools/call' || options.raw;
      const exchange = await (onlyOnce ? step(settings) : withBackOff(() => step(settings), settings));
      return { sent, exchange, outcome: outcomeOf(exchange, method, this.#options.redact) };
    } catch (error) {
      const elapsedMs = Math.min(performance.now() - startedAt, settings.timeoutMs);
      // A wait that is interrupted hides the signal's reason, which may be a time-out of theirs.
      const failure = failureOfError(settings.signal?.aborted ? settings.signal.reason : error);
      return { sent, outcome: { kind: 'failed', failure, method, elapsedMs } };
    }
  }

  /** Sends a notification, and ignores any failure. */
  notify(method: string, params: JsonObject): void {
    this.#sendAndForget({ jsonrpc: '2.0', method, params });
  }

  /** Waits, but no longer than the connection or the request is wanted. */
  pause(ms: number, options: SendOptions): Promise<unknown> {
    return pause(ms, this.#signalFor(options));
  }

  /** Enters an ordinary request in the record. */
  note({ sent, outcome, exchange }: SentRequest): void {
    this.record.addOutcome(outcome);
    // A refusal often comes from a gateway in front of the server, and says nothing of the server's envelopes.
    if (!exchange || outcome.challenge || outcome.kind === 'failed') return;
    checkReply(sent, exchange, (code, detail) => this.record.addDeviation(code, outcome.method, detail));
  }

  onDeviation(...deviation: Parameters<TrafficRecord['addDeviation']>): void {
    this.record.addDeviation(...deviation);
  }

  onMessage(message: JsonObject, during: string | null): void {
    if (!isCall(message)) return;
    const { id, method, params } = message;
    if (!isId(id)) {
      this.#options.onNotification?.(message);
      return;
    }
    this.record.addServerRequest({ method, via: 'request', during, params });
    this.#sendAndForget({ jsonrpc: '2.0', id, ...answerTo(method, during, this.capabilities) });
  }

  #sendAndForget(message: JsonObject): void {
    if (this.#answersInFlight >= MAX_ANSWERS_IN_FLIGHT) return;
    this.#answersInFlight++;
    const settled = () => this.#answersInFlight--;
    const options = { timeoutMs: this.timeoutMs, signal: this.#options.signal, provoking: true };
    this.transport.send(message, options).then(settled, settled);
  }

  #signalFor({ signal }: SendOptions): AbortSignal | undefined {
    const shared = this.#options.signal;
    return signal && shared && signal !== shared ? AbortSignal.any([signal, shared]) : (signal ?? shared);
  }
}

function answerTo(method: string, during: string | null, capabilities: JsonObject): JsonObject {
  if (method === 'ping') return { result: {} };
  if (during === null)
    return { error: { code: RPC_CODES.invalidParams, message: 'No request of ours is being served' } };
  if (!Object.keys(capabilities).some((name) => method.startsWith(`${name}/`)))
    return { error: { code: RPC_CODES.methodNotFound, message: 'This client has no such capability' } };
  if (method === 'elicitation/create') return { result: { action: 'decline' } };
  return { error: { code: RPC_CODES.userRejected, message: 'This client refuses the request' } };
}
