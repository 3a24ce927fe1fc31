import { once } from 'node:events';
import type { JsonObject } from '../../../json/values.js';
import {
  isCall,
  isId,
  type MessageExchange,
  type Transport,
  type TransportListener,
} from '../../mcp/index.js';
import { freshId, metaOf, paramsOf, SUBSCRIPTION_KEY } from '../messages/fields.js';
import { withValue } from '../messages/wire-text.js';
import {
  Cancellation,
  type ListenOptions,
  type Upstream,
  type UpstreamEvents,
  type UpstreamSendOptions,
} from './upstream.js';

interface Route {
  /** As the agent wrote it. */
  readonly request: JsonObject;
  readonly onMessage: UpstreamSendOptions['onMessage'];
}

/**
 * A command, or HTTP+SSE: every answer comes on one stream. Stateless agents share that stream and all count
 * their ids from the same place, so an id or a progress token that is in use is swapped for another.
 */
export class ChannelUpstream<Kind extends Transport = Transport> implements Upstream {
  readonly ownsSession = false;
  readonly transport: Kind;
  readonly #events: UpstreamEvents;
  readonly #byId = new Map<unknown, Route>();
  readonly #byToken = new Map<unknown, Route>();
  /** A request was given up. Its answer may yet come, and must reach no later request with the same id. */
  #hasLateAnswers = false;

  constructor(createTransport: (listener: TransportListener) => Kind, events: UpstreamEvents) {
    this.#events = events;
    this.transport = createTransport({
      onMessage: (message) => this.#route(message),
      onClose: events.onClose,
      whenReady: events.whenReady,
    });
  }

  async send(
    request: JsonObject,
    { headers, signal, onMessage }: UpstreamSendOptions,
  ): Promise<MessageExchange> {
    const options = { headers, signal, timeoutMs: Number.POSITIVE_INFINITY };
    if (!isCall(request) || !isId(request.id)) return this.transport.send(request, options);
    const sent = this.#withoutClashes(request);
    const token = metaOf(sent).progressToken;
    const route = { request, onMessage };
    this.#byId.set(sent.id, route);
    if (token !== undefined) this.#byToken.set(token, route);
    try {
      return await this.transport.send(sent, options);
    } catch (error) {
      this.#hasLateAnswers = true;
      if (signal.reason instanceof Cancellation) {
        // The server may be gone, which stops the request as well.
        this.transport.send(signal.reason.noticeFor(sent.id), { headers }).catch(() => undefined);
      }
      throw error;
    } finally {
      this.#byId.delete(sent.id);
      this.#byToken.delete(token);
    }
  }

  /** The one stream is open already, and its messages go to `UpstreamEvents`. */
  async listen({ signal, onOpen }: ListenOptions): Promise<undefined> {
    onOpen();
    if (!signal.aborted) await once(signal, 'abort');
  }

  /** The session is this connection, and ends when it is closed. */
  async endSession(): Promise<undefined> {}

  close(): Promise<void> {
    return this.transport.close();
  }

  #withoutClashes(request: JsonObject): JsonObject {
    const mayClash = this.#hasLateAnswers || this.#byId.has(request.id);
    const numbered = mayClash ? withValue(request, ['id'], freshId()) : request;
    if (!this.#byToken.has(metaOf(request).progressToken)) return numbered;
    return withValue(numbered, ['params', '_meta', 'progressToken'], freshId());
  }

  #route(message: JsonObject): void {
    if (!isCall(message)) return;
    const [token, subscription] = [paramsOf(message).progressToken, metaOf(message)[SUBSCRIPTION_KEY]];
    const progressing = this.#byToken.get(token);
    const subscribed = this.#byId.get(subscription);
    if (progressing) {
      const own = metaOf(progressing.request).progressToken;
      progressing.onMessage?.(own === token ? message : withValue(message, ['params', 'progressToken'], own));
    } else if (subscribed) {
      const { id } = subscribed.request;
      subscribed.onMessage?.(
        id === subscription ? message : withValue(message, ['params', '_meta', SUBSCRIPTION_KEY], id),
      );
    } else this.#events.onMessage(message);
  }
}
