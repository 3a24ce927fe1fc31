import type { JsonObject } from '../../../json/values.js';
import type { TransportKind } from '../../../scoring/observation/probes.js';
import type { HttpHead, NetError } from '../../net/index.js';
import type { EnvelopeDeviation, TransportDeviation } from '../deviations.js';

export interface TransportListener {
  /** Every message but the replies that `send` awaits. `during` is the method then being served. */
  onMessage(message: JsonObject, during: string | null): void;
  onDeviation?(code: TransportDeviation | EnvelopeDeviation, method: string, detail: string): void;
  /** Asked after each piece of input. Nothing more is read from the server until its promise resolves. */
  whenReady?(): Promise<void> | undefined;
  /** The server has offered to resume the stream of a request, should it break. */
  onPriming?(headers: HttpHead['headers'], retryMs: number | undefined): void;
  /** What a command writes to standard error. */
  onStderr?(text: string): void;
  /** The process or the event stream ended without being closed by us. */
  onClose?(error: NetError): void;
}

export interface SendOptions {
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
  /** Set over the transport's own HTTP headers. `null` removes one. */
  readonly headers?: Readonly<Record<string, string | null>>;
  /** The message may be malformed: wait for a reply even if it has no id. Implied for text. */
  readonly raw?: boolean;
  /** Limit the size of each message on the answer's stream, and not that of the whole stream. */
  readonly longStream?: boolean;
  /** Report no deviation of the answer. */
  readonly provoking?: boolean;
}

/** What came of sending one message. */
export interface MessageExchange {
  readonly reply?: JsonObject;
  /** The beginning of a body that held no reply. */
  readonly text?: string;
  /** Absent on stdio. */
  readonly head?: HttpHead;
  /** The length of the reply's text. */
  readonly size?: number;
  readonly elapsedMs: number;
}

/** Carries JSON-RPC messages unchanged. It makes no handshake and answers nothing, so it can relay. */
export interface Transport {
  readonly kind: TransportKind;
  /**
   * Resolves once a request has its answer, or any other message is delivered. Rejects with a `NetError`
   * or the signal's reason.
   */
  send(message: JsonObject | string, options?: SendOptions): Promise<MessageExchange>;
  endSession?(): Promise<string | undefined>;
  close(): Promise<void>;
}
