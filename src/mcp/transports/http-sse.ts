import type { EventSourceMessage } from 'eventsource-parser';
import type { JsonObject } from '../../../json/values.js';
import {
  DEFAULT_TIMEOUT_MS,
  Deadline,
  failureOfError,
  type Http,
  type HttpResponse,
  NetError,
  netError,
  withoutCredentials,
} from '../../net/index.js';
import { isReply, parseMessages } from '../json-rpc.js';
import { MAX_EXCERPT_LENGTH } from '../limits.js';
import type { HttpTarget } from '../types.js';
import { EventDecoder } from './event-decoder.js';
import { listenerFor, type Outgoing, outgoing, withOverrides } from './outgoing.js';
import { EVENT_STREAM, isSuccess, readBody } from './read-body.js';
import { ReplyReader } from './reply-reader.js';
import { SharedChannel } from './shared-channel.js';
import type { MessageExchange, SendOptions, Transport, TransportListener } from './transport.js';

export interface OpenOptions extends SendOptions {
  /** How long an open stream may take to name its endpoint, if less than the time-out. */
  readonly endpointWaitMs?: number;
}

/** The 2024-11-05 transport: messages go by POST, and all answers come on one event stream. */
export class HttpSseTransport implements Transport {
  readonly kind = 'sse';
  readonly #target: HttpTarget;
  readonly #http: Http;
  readonly #listener: TransportListener;
  readonly #channel: SharedChannel;
  #stream: HttpResponse | undefined;
  #endpoint: string | undefined;

  constructor(target: HttpTarget, http: Http, listener: TransportListener) {
    this.#target = target;
    this.#http = http;
    this.#listener = listener;
    this.#channel = new SharedChannel(listener);
  }

  /** Whether the server has named the endpoint for messages. */
  get isOpen(): boolean {
    return this.#endpoint !== undefined;
  }

  /** Opens the stream. If `isOpen` is then false, the exchange tells what came instead. */
  async open({ timeoutMs, signal, headers, endpointWaitMs }: OpenOptions = {}): Promise<MessageExchange> {
    const head = await this.#http.request(this.#target.url, {
      headers: withOverrides({ accept: EVENT_STREAM }, headers),
      credentials: this.#target.credentials,
      timeoutMs,
      signal,
    });
    this.#stream = head;
    const waitLimit = new Deadline(endpointWaitMs ?? Number.POSITIVE_INFINITY, []);
    try {
      const text = await waitLimit.race(this.#readUntilEndpoint(head));
      const reply = parseMessages(text).messages.find(isReply);
      return { head, reply, text: text.slice(0, MAX_EXCERPT_LENGTH), elapsedMs: head.elapsedMs() };
    } catch (error) {
      head.discard();
      if (failureOfError(error).cause !== 'timeout' || !isSuccess(head)) throw error;
      return { head, text: 'the event stream named no endpoint', elapsedMs: head.elapsedMs() };
    } finally {
      waitLimit.end();
    }
  }

  async send(message: JsonObject | string, options: SendOptions = {}): Promise<MessageExchange> {
    this.#channel.throwIfClosed();
    const sent = outgoing(message, options);
    if (!sent.awaitsReply) return this.#post(sent, options);
    const expected = this.#channel.expect(sent);
    try {
      const posted = await this.#post(sent, options);
      if (posted.reply || !isSuccess(posted.head)) return posted;
      const deadline = new Deadline(
        options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
        [options.signal],
        posted.elapsedMs,
      );
      return { ...(await expected.within(deadline)), head: posted.head, elapsedMs: deadline.elapsedMs() };
    } finally {
      expected.forget();
    }
  }

  async close(): Promise<void> {
    this.#channel.close(netError('internal', 'the connection was closed'));
    this.#stream?.discard();
  }

  async #post(sent: Outgoing, options: SendOptions): Promise<MessageExchange & { head: HttpResponse }> {
    if (this.#endpoint === undefined) throw netError('internal', 'the event stream has not been opened');
    const headers = withOverrides({ 'content-type': 'application/json' }, options.headers);
    const isSameOrigin = new URL(this.#endpoint).origin === new URL(this.#target.url).origin;
    const head = await this.#http.request(this.#endpoint, {
      method: 'POST',
      headers: isSameOrigin ? headers : withoutCredentials(headers),
      body: sent.body,
      idempotent: sent.idempotent,
      credentials: this.#endpointCredentials(),
      timeoutMs: options.timeoutMs,
      signal: options.signal,
    });
    const reader = new ReplyReader(sent, listenerFor(this.#listener, options));
    if (head.status === 202) head.discard();
    else await reader.read(head);
    return { ...reader.answer, head, elapsedMs: head.elapsedMs() };
  }

  /** Credentials for one URL also go to the endpoint that this very URL named, if that is on their origin. */
  #endpointCredentials(): HttpTarget['credentials'] {
    const { credentials } = this.#target;
    const isNamedByIt = credentials?.onlyUrl !== undefined && credentials.onlyUrl === this.#stream?.url;
    return isNamedByIt ? { ...credentials, onlyUrl: this.#endpoint } : credentials;
  }

  /** Resolves at the endpoint event, and reads on. A body that ends without one gives its text. */
  #readUntilEndpoint(stream: HttpResponse): Promise<string> {
    return new Promise((resolve, reject) => {
      const onEvent = (event: EventSourceMessage) => {
        if (this.isOpen) this.#receive(event);
        else if (event.event === 'endpoint') {
          this.#acceptEndpoint(event.data.trim(), stream);
          resolve('');
        }
        return false;
      };
      readBody(stream, {
        decoder: new EventDecoder(),
        onEvent,
        whenReady: () => this.#listener.whenReady?.(),
      }).then(
        ({ text }) => (this.isOpen ? this.#lose(netError('reset', 'the event stream ended')) : resolve(text)),
        (error) => (this.isOpen ? this.#lose(new NetError(failureOfError(error))) : reject(error)),
      );
    });
  }

  #acceptEndpoint(address: string, stream: HttpResponse): void {
    const endpoint = URL.parse(address, stream.url);
    if (!endpoint) throw netError('invalid_reply', 'the endpoint event does not hold a URL');
    if (endpoint.origin !== new URL(stream.url).origin) {
      this.#listener.onDeviation?.('foreign_endpoint', 'initialize', endpoint.origin);
    }
    this.#endpoint = endpoint.href;
    stream.keepOpen();
  }

  #receive({ event = 'message', data }: EventSourceMessage): void {
    if (this.#channel.receive(data) || event !== 'message') return;
    this.#listener.onDeviation?.('invalid_event_data', this.#channel.serving ?? '', data);
  }

  #lose(error: NetError): void {
    if (this.#channel.close(error)) this.#listener.onClose?.(error);
  }
}
