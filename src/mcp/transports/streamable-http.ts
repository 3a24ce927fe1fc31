import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, type JsonObject } from '../../../json/values.js';
import { DEFAULT_TIMEOUT_MS, type Http, type HttpResponse, NetError, netError } from '../../net/index.js';
import { MAX_RESUMPTIONS } from '../limits.js';
import { routingHeaders } from '../mcp-headers.js';
import { isVersionToken, modernVersionOf } from '../protocol.js';
import type { HttpTarget } from '../types.js';
import { listenerFor, type Outgoing, outgoing, withOverrides } from './outgoing.js';
import { EVENT_STREAM, isSuccess } from './read-body.js';
import { ReplyReader } from './reply-reader.js';
import type { MessageExchange, SendOptions, Transport, TransportListener } from './transport.js';

const POST_HEADERS = { 'content-type': 'application/json', accept: `application/json, ${EVENT_STREAM}` };
const REFUSALS = new Set([401, 402, 429]);
const DEFAULT_RETRY_MS = 100;
const END_SESSION_TIMEOUT_MS = 2_000;
const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]+$/;

/** Streamable HTTP of both eras. It learns the session and the revision from the handshake that it carries. */
export class StreamableHttpTransport implements Transport {
  readonly kind = 'streamable-http';
  sessionId: string | undefined;
  readonly #target: HttpTarget;
  readonly #http: Http;
  readonly #listener: TransportListener;
  #url: string;
  #version: string | undefined;
  #stateless = false;

  constructor(target: HttpTarget, http: Http, listener: TransportListener) {
    this.#target = target;
    this.#http = http;
    this.#listener = listener;
    this.#url = target.url;
  }

  async send(message: JsonObject | string, options: SendOptions = {}): Promise<MessageExchange> {
    const sent = outgoing(message, options);
    const listener = listenerFor(this.#listener, options);
    const head = await this.#http.request(this.#url, {
      method: 'POST',
      headers: withOverrides({ ...POST_HEADERS, ...this.#headersFor(sent) }, options.headers),
      body: sent.body,
      idempotent: sent.idempotent,
      credentials: this.#target.credentials,
      timeoutMs: options.timeoutMs,
      maxBytes: maxBytesFor(options),
      signal: options.signal,
    });
    if (!sent.awaitsReply && isSuccess(head)) {
      head.discard();
      return { head, elapsedMs: head.elapsedMs() };
    }
    const reader = new ReplyReader(sent, listener);
    await readUntilBreak(reader, head);
    const elapsedMs = reader.resumption ? await this.#resume(reader, sent, head, options) : head.elapsedMs();
    const exchange = { head, elapsedMs, ...reader.answer };
    if (!sent.raw && !options.provoking) this.#learn(sent, exchange.reply?.result, head);
    return exchange;
  }

  async close(): Promise<void> {
    await this.endSession();
  }

  /** Gives the session's id if the server agreed to end it. */
  async endSession(): Promise<string | undefined> {
    const { sessionId } = this;
    if (sessionId === undefined) return undefined;
    const { credentials } = this.#target;
    const request = {
      method: 'DELETE',
      headers: this.#sessionHeaders(),
      credentials,
      timeoutMs: END_SESSION_TIMEOUT_MS,
    };
    this.sessionId = undefined;
    // A failure is ignored: the server may refuse, or be gone.
    const response = await this.#http.request(this.#url, request).catch(() => undefined);
    response?.discard();
    return response && isSuccess(response) ? sessionId : undefined;
  }

  #headersFor({ message, method, raw }: Outgoing): Record<string, string> {
    if (method === 'initialize' && !raw) return {};
    const version = modernVersionOf(message) ?? (this.#stateless ? this.#version : undefined);
    if (!isVersionToken(version)) return this.#sessionHeaders();
    return { ...this.#sessionHeaders(), 'mcp-protocol-version': version, ...routingHeaders(message) };
  }

  #sessionHeaders(): Record<string, string> {
    const headers: Record<string, string> = {};
    if (this.#version !== undefined) headers['mcp-protocol-version'] = this.#version;
    if (this.sessionId !== undefined) headers['mcp-session-id'] = this.sessionId;
    return headers;
  }

  #learn({ method, message }: Outgoing, result: unknown, head: HttpResponse): void {
    if ((method !== 'initialize' && method !== 'server/discover') || !isObject(result)) return;
    this.#stateless = method === 'server/discover';
    const version = this.#stateless ? modernVersionOf(message) : result.protocolVersion;
    this.#version = isVersionToken(version) ? version : undefined;
    const sessionId = head.headers['mcp-session-id'];
    this.sessionId = sessionId !== undefined && HEADER_VALUE.test(sessionId) ? sessionId : undefined;
    // Saves a redirect on each request. Another origin is still reached by one, which drops what is not its own.
    if (head.url !== this.#url && new URL(head.url).origin === new URL(this.#url).origin)
      this.#url = head.url;
  }

  /** Follows a stream that ended early, and gives the time that the whole request has taken. */
  async #resume(
    reader: ReplyReader,
    sent: Outgoing,
    head: HttpResponse,
    options: SendOptions,
  ): Promise<number> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
    let elapsedMs = head.elapsedMs();
    // The handshake's own stream is resumed before its session has been learned.
    const issued = sent.method === 'initialize' ? head.headers['mcp-session-id'] : undefined;
    for (let count = 0; reader.resumption; count++) {
      const { lastEventId, retryMs = DEFAULT_RETRY_MS } = reader.resumption;
      if (count === MAX_RESUMPTIONS || modernVersionOf(sent.message) || !HEADER_VALUE.test(lastEventId))
        throw cutShort();
      elapsedMs += retryMs;
      if (elapsedMs >= timeoutMs)
        throw netError('timeout', `no complete answer within ${timeoutMs / 1000} s`);
      await sleep(retryMs, undefined, { signal });
      const headers = { 'last-event-id': lastEventId, ...(issued && { 'mcp-session-id': issued }) };
      const stream = await this.#get(headers, { ...options, timeoutMs: timeoutMs - elapsedMs });
      if (!isSuccess(stream)) {
        stream.discard();
        throw cutShort();
      }
      await readUntilBreak(reader, stream);
      elapsedMs += stream.elapsedMs();
    }
    return elapsedMs;
  }

  #get(extra: Record<string, string>, options: SendOptions): Promise<HttpResponse> {
    const headers = { accept: EVENT_STREAM, ...this.#sessionHeaders(), ...extra };
    return this.#http.request(this.#url, {
      headers,
      credentials: this.#target.credentials,
      timeoutMs: options.timeoutMs,
      maxBytes: maxBytesFor(options),
      signal: options.signal,
    });
  }
}

/** A body that breaks off is no failure while it can be resumed, or when the status says enough. */
async function readUntilBreak(reader: ReplyReader, response: HttpResponse): Promise<void> {
  try {
    await reader.read(response);
  } catch (error) {
    if (!(error instanceof NetError) || error.failure.fault === 'ours') throw error;
    const isResumable = error.failure.cause === 'reset' && reader.resumption !== undefined;
    if (!isResumable && !REFUSALS.has(response.status)) throw error;
  }
}

function maxBytesFor({ longStream }: SendOptions): number | undefined {
  return longStream ? Number.POSITIVE_INFINITY : undefined;
}

function cutShort(): NetError {
  return netError('reset', 'the event stream ended before the reply, and could not be resumed');
}
