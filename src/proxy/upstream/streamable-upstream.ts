import type { EventSourceMessage } from 'eventsource-parser';
import type { JsonObject } from '../../../json/values.js';
import {
  EVENT_STREAM,
  EventDecoder,
  type Exchange,
  type HttpTarget,
  isCall,
  isSuccess,
  mediaTypeOf,
  parseMessages,
  readBody,
  StreamableHttpTransport,
} from '../../mcp/index.js';
import type { Http, HttpResponse } from '../../net/index.js';
import { isModern } from '../messages/fields.js';
import { type AgentHeaders, Cancellation, type Delivery, type Listening, type Upstream } from './upstream.js';

const GOODBYE_MS = 2_000;

/** Streamable HTTP of either era. Each message goes with the headers that the agent gave it. */
export class StreamableUpstream implements Upstream {
  readonly ownsSession = true;
  readonly #target: HttpTarget;
  readonly #http: Http;

  constructor(target: HttpTarget, http: Http) {
    this.#target = target;
    this.#http = http;
  }

  async send(message: JsonObject, { headers, signal, onMessage }: Delivery): Promise<Exchange> {
    const isHandshake = message.method === 'initialize';
    const isLasting = message.method === 'subscriptions/listen';
    try {
      const transport = this.#transportFor(headers, isLasting, onMessage);
      return await transport.send(message, { signal, timeoutMs: Number.POSITIVE_INFINITY });
    } catch (error) {
      // In the stateless revision, closing the request has cancelled it.
      if (
        signal.reason instanceof Cancellation &&
        message.id !== undefined &&
        !isHandshake &&
        !isModern(message)
      ) {
        this.#transportFor(headers, false)
          .send(signal.reason.noticeFor(message.id))
          .catch(() => undefined);
      }
      throw error;
    }
  }

  async listen({ headers, signal, onOpen, onMessage }: Listening): Promise<Exchange | undefined> {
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
    await readBody(stream, { decoder: new EventDecoder(), onEvent });
    return undefined;
  }

  async endSession(headers: AgentHeaders): Promise<Exchange | undefined> {
    return exchangeOf(await this.#request('DELETE', headers, undefined, GOODBYE_MS));
  }

  async close(): Promise<void> {}

  /** A transport for each message, so that what comes on its stream is known to belong to it. */
  #transportFor(headers: AgentHeaders, isLasting: boolean, onMessage?: Delivery['onMessage']) {
    const request: Http['request'] = async (url, options = {}) => {
      const response = await this.#http.request(url, {
        ...options,
        headers: { ...headers, ...options.headers },
        sameOrigin: true,
      });
      if (isLasting && mediaTypeOf(response) === EVENT_STREAM) response.keepOpen();
      return response;
    };
    return new StreamableHttpTransport(
      this.#target,
      { ...this.#http, request },
      { onMessage: (message) => onMessage?.(message) },
    );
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

async function exchangeOf(head: HttpResponse): Promise<Exchange> {
  return { head, text: await head.text(), elapsedMs: head.elapsedMs() };
}
