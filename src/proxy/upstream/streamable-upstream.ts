import type { EventSourceMessage } from 'eventsource-parser';
import type { JsonObject } from '../../../json/values.js';
import {
  EVENT_STREAM,
  EventDecoder,
  type HttpTarget,
  isCall,
  isSuccess,
  type MessageExchange,
  mediaTypeOf,
  parseMessages,
  readBody,
  StreamableHttpTransport,
  type TransportListener,
} from '../../mcp/index.js';
import { Deadline, type Http, type HttpResponse } from '../../net/index.js';
import { isModern } from '../messages/fields.js';
import {
  type AgentHeaders,
  Cancellation,
  type ListenOptions,
  type Upstream,
  type UpstreamSendOptions,
} from './upstream.js';

const END_SESSION_TIMEOUT_MS = 2_000;
const NO_ADDED_HEADERS = { 'mcp-method': null, 'mcp-name': null, 'mcp-protocol-version': null };

/** Streamable HTTP of either era. Each message goes with the headers that the agent gave it. */
export class StreamableUpstream implements Upstream {
  readonly ownsSession = true;
  readonly #target: HttpTarget;
  readonly #http: Http;

  constructor(target: HttpTarget, http: Http) {
    this.#target = target;
    this.#http = http;
  }

  async send(
    message: JsonObject,
    { headers, addsNoHeaders, signal, onMessage, onPriming, whenReady }: UpstreamSendOptions,
  ): Promise<MessageExchange> {
    const isHandshake = message.method === 'initialize';

    try {
      const transport = this.#transportFor(headers, {
        onMessage: (each) => onMessage?.(each),
        onPriming,
        whenReady: () => unlessAborted(whenReady?.(), signal),
      });
      // Messages before the answer to a handshake are held in memory, so that stream stays capped as a whole.
      return await transport.send(message, {
        headers: addsNoHeaders ? NO_ADDED_HEADERS : undefined,
        signal,
        timeoutMs: Number.POSITIVE_INFINITY,
        longStream: !isHandshake,
      });
    } catch (error) {
      // In the stateless revision, closing the request has cancelled it.
      if (
        signal.reason instanceof Cancellation &&
        message.id !== undefined &&
        !isHandshake &&
        !isModern(message)
      ) {
        this.#transportFor(headers, { onMessage: () => undefined })
          .send(signal.reason.noticeFor(message.id))
          .catch(() => undefined);
      }
      throw error;
    }
  }

  async listen({
    headers,
    signal,
    onOpen,
    onMessage,
    whenReady,
  }: ListenOptions): Promise<MessageExchange | undefined> {
    const stream = await this.#request('GET', { accept: EVENT_STREAM, ...headers }, signal);
    if (!isSuccess(stream) || mediaTypeOf(stream) !== EVENT_STREAM) return exchangeOf(stream);
    stream.keepOpen();
    onOpen();
    const onEvent = ({ event, data, id }: EventSourceMessage) => {
      // An answer on this stream would reach the agent unjudged.
      for (const message of parseMessages(data).messages.filter(isCall)) onMessage(message, id);
      // This is HTTP+SSE, whose endpoint would lead the agent past the guard.
      return event === 'endpoint';
    };
    await readBody(stream, {
      decoder: new EventDecoder(),
      onEvent,
      whenReady: () => unlessAborted(whenReady(), signal),
    });
    return undefined;
  }

  async endSession(headers: AgentHeaders): Promise<MessageExchange | undefined> {
    return exchangeOf(await this.#request('DELETE', headers, undefined, END_SESSION_TIMEOUT_MS));
  }

  async close(): Promise<void> {}

  /** A transport for each message, so that what comes on its stream is known to belong to it. */
  #transportFor(headers: AgentHeaders, listener: TransportListener) {
    const request: Http['request'] = (url, options = {}) =>
      this.#http.request(url, { ...options, headers: { ...headers, ...options.headers }, sameOrigin: true });
    return new StreamableHttpTransport(this.#target, { ...this.#http, request }, listener);
  }

  #request(
    method: string,
    headers: AgentHeaders,
    signal?: AbortSignal,
    timeoutMs = Number.POSITIVE_INFINITY,
  ) {
    const { url, credentials } = this.#target;
    return this.#http.request(url, { method, headers, credentials, signal, timeoutMs, sameOrigin: true });
  }
}

async function exchangeOf(head: HttpResponse): Promise<MessageExchange> {
  return { head, text: await head.text(), elapsedMs: head.elapsedMs() };
}

function unlessAborted(wait: Promise<void> | undefined, signal: AbortSignal): Promise<void> | undefined {
  if (!wait) return undefined;
  const deadline = new Deadline(Number.POSITIVE_INFINITY, [signal]);
  return deadline.race(wait).finally(() => deadline.end());
}
