import type { JsonObject } from '../../../json/values.js';
import { type Exchange, HttpSseTransport, type HttpTarget } from '../../mcp/index.js';
import type { Http } from '../../net/index.js';
import { ChannelUpstream } from './channel-upstream.js';
import { StreamableUpstream } from './streamable-upstream.js';
import type { AgentHeaders, Delivery, Listening, Upstream, UpstreamEvents } from './upstream.js';

/** How an HTTP+SSE server answers a POST to its stream's URL. Under 200, it opens the stream. */
const MAY_BE_THE_TRANSPORT = new Set([200, 400, 404, 405]);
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

  send(message: JsonObject, delivery: Delivery): Promise<Exchange> {
    const headers = this.#withoutOverridden(delivery.headers);
    const ours = headers === delivery.headers ? delivery : { ...delivery, headers };
    return message.method === 'initialize' && this.ownsSession
      ? this.#greet(message, ours)
      : this.#current.send(message, ours);
  }

  listen(listening: Listening): Promise<Exchange | undefined> {
    return this.#current.listen({ ...listening, headers: this.#withoutOverridden(listening.headers) });
  }

  endSession(headers: AgentHeaders): Promise<Exchange | undefined> {
    return this.#current.endSession(this.#withoutOverridden(headers));
  }

  close(): Promise<void> {
    return this.#current.close();
  }

  async #greet(message: JsonObject, delivery: Delivery): Promise<Exchange> {
    const posted = await this.#current.send(message, delivery);
    const status = posted.head?.status ?? 0;
    if (!MAY_BE_THE_TRANSPORT.has(status) || (posted.reply && status < 404)) return posted;

    // No redirect may carry the agent's headers to another origin.
    const request: Http['request'] = (url, options) =>
      this.#http.request(url, { ...options, sameOrigin: true });
    const http = { ...this.#http, request };
    const older = new ChannelUpstream(
      (listener) => new HttpSseTransport(this.#target, http, listener),
      this.#events,
    );
    const { headers, signal } = delivery;
    const opening = await older.transport
      .open({ headers, signal, endpointWaitMs: ENDPOINT_WAIT_MS })
      .catch(() => undefined);
    if (!older.transport.isOpen) {
      await older.close();
      return opening?.head?.status === 401 ? opening : posted;
    }
    this.#current = older;
    return older.send(message, delivery);
  }

  /** A header that the operator gave wins over the agent's of the same name. */
  #withoutOverridden(headers: AgentHeaders): AgentHeaders {
    const given = this.#target.credentials?.headers;
    if (!given) return headers;
    const names = Object.keys(given).map((name) => name.toLowerCase());
    return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));
  }
}
