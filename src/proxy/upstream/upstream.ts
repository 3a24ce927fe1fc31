import type { JsonObject } from '../../../json/values.js';
import type { MessageExchange, TransportListener } from '../../mcp/index.js';
import type { NetError } from '../../net/index.js';

export const SESSION_HEADER = 'mcp-session-id';
export const VERSION_HEADER = 'mcp-protocol-version';

/** The agent's HTTP headers that may go on, named in lower case. */
export type AgentHeaders = Readonly<Record<string, string>>;

/** Back-pressure from the agent: nothing more is read from the server until the promise resolves. */
export type WhenReady = () => Promise<void> | undefined;

export interface UpstreamSendOptions {
  readonly headers: AgentHeaders;
  /** A header that the agent left out stays out, so that the server answers as it would directly. */
  readonly addsNoHeaders?: boolean;
  /** The only limit on time. With a `Cancellation` as its reason, the server is told to stop. */
  readonly signal: AbortSignal;
  /** What the server says while it serves this request. */
  readonly onMessage?: (message: JsonObject) => void;
  readonly onPriming?: TransportListener['onPriming'];
  readonly whenReady?: WhenReady;
}

export interface ListenOptions {
  readonly headers: AgentHeaders;
  readonly signal: AbortSignal;
  readonly whenReady: WhenReady;
  onOpen(): void;
  onMessage(message: JsonObject, eventId?: string): void;
}

export interface UpstreamEvents {
  /** A request or notification that belongs to no request of ours. */
  onMessage(message: JsonObject): void;
  readonly whenReady: WhenReady;
  /** The process or the event stream has gone. */
  onClose(error: NetError): void;
}

/** The server's side of one session, whatever its transport. */
export interface Upstream {
  /** The server holds the session and names it. Otherwise the session is this connection, and the front names it. */
  readonly ownsSession: boolean;
  /** Resolves at a request's answer, or once any other message is delivered. Sends once. */
  send(message: JsonObject, sendOptions: UpstreamSendOptions): Promise<MessageExchange>;
  /** Relays the stream on which the server speaks unasked, until it ends. Gives the answer of a server that opens none. */
  listen(listening: ListenOptions): Promise<MessageExchange | undefined>;
  /** Asks the server to end its session. */
  endSession(headers: AgentHeaders): Promise<MessageExchange | undefined>;
  close(): Promise<void>;
}

/** Why we no longer want an answer. */
export class Cancellation extends Error {
  /** Those of the `notifications/cancelled` that tells the server. */
  readonly params: JsonObject;

  constructor(params: JsonObject) {
    super('the request was cancelled');
    this.params = params;
  }

  noticeFor(requestId: unknown): JsonObject {
    return { jsonrpc: '2.0', method: 'notifications/cancelled', params: { ...this.params, requestId } };
  }
}
