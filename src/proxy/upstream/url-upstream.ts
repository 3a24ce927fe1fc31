import type { JsonObject } from '../../../json/values.js';
import { HttpSseTransport, type HttpTarget, type MessageExchange } from '../../mcp/index.js';
import type { Http } from '../../net/index.js';
import { ChannelUpstream } from './channel-upstream.js';
import { StreamableUpstream } from './streamable-upstream.js';
import type {
  AgentHeaders,
  ListenOptions,
  Upstream,
  UpstreamEvents,
  UpstreamSendOptions,
} from './upstream.js';

/** How an HTTP+SSE server answers a POST to its stream's URL. Under 200, it opens the stream. */
const SSE_SERVER_STATUSES = new Set([200, 400, 404, 405]);
const ENDPOINT_WAIT_MS = 2_000;

/** A server at a URL. It speaks Streamable HTTP, unless its answer to `initialize` shows HTTP+SSE. */
export class UrlUpstream implements Upstream {
  readonly #target: HttpTarget;
  readonly #http: Http;
  readonly #events: UpstreamEvents;
  #current: Upstream;

  constructor(target: HttpTarget, http: Http, events: UpstreamEvents) {
    this.#target = target;
    this.#http = http;
    this.#events = events;
    this.#current = new StreamableUpstream(target, http);
  }

  get ownsSession(): boolean {
    return this.#current.ownsSession;
  }

  send(message: JsonObject, sendOptions: UpstreamSendOptions): Promise<MessageExchange> {
    const headers = this.#withoutOverridden(sendOptions.headers);
    const ours = headers === sendOptions.headers ? sendOptions : { ...sendOptions, headers };
    return message.method === 'initialize' && this.ownsSession
      ? this.#initialize(message, ours)
      : this.#current.send(message, ours);
  }

  listen(listening: ListenOptions): Promise<MessageExchange | undefined> {
    return this.#current.listen({ ...listening, headers: this.#withoutOverridden(listening.headers) });
  }

  endSession(headers: AgentHeaders): Promise<MessageExchange | undefined> {
    return this.#current.endSession(this.#withoutOverridden(headers));
  }

  close(): Promise<void> {
    return this.#current.close();
  }

  async #initialize(message: JsonObject, sendOptions: UpstreamSendOptions): Promise<MessageExchange> {
    const posted = await this.#current.send(message, sendOptions);
    const status = posted.head?.status ?? 0;
    if (!SSE_SERVER_STATUSES.has(status) || (posted.reply && status < 404)) return posted;

    // No redirect may carry the agent's headers to another origin.
    const request: Http['request'] = (url, options) =>
      this.#http.request(url, { ...options, sameOrigin: true });
    const http = { ...this.#http, request };
    const older = new ChannelUpstream(
      (listener) => new HttpSseTransport(this.#target, http, listener),
      this.#events,
    );
    const { headers, signal } = sendOptions;
    const opening = await older.transport
      .open({ headers, signal, endpointWaitMs: ENDPOINT_WAIT_MS })
      .catch(() => undefined);
    if (!older.transport.isOpen) {
      await older.close();
      return opening?.head?.status === 401 ? opening : posted;
    }
    this.#current = older;
    return older.send(message, sendOptions);
  }

  /** A header that the operator gave wins over the agent's of the same name. */
  #withoutOverridden(headers: AgentHeaders): AgentHeaders {
    const given = this.#target.credentials?.headers;
    if (!given) return headers;
    const names = Object.keys(given).map((name) => name.toLowerCase());
    return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));
  }
}
