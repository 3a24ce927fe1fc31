import type { JsonObject } from '../../../json/values.js';
import { isId, type MessageExchange } from '../../mcp/index.js';
import { type AttemptFailure, failureOfExchange, failureOfThrow } from '../guard/failure.js';
import type { Trace } from '../log/session-log.js';
import { freshId, paramsOf } from '../messages/fields.js';
import { withValue } from '../messages/wire-text.js';
import {
  type AgentHeaders,
  Cancellation,
  type Upstream,
  type UpstreamSendOptions,
  type WhenReady,
} from '../upstream/upstream.js';

/** The agent's end of one message. */
export interface Caller {
  readonly headers: AgentHeaders;
  /** The agent came over HTTP, so the headers that repeat its message are its own to set. */
  readonly setsHeaders?: boolean;
  /** Sends the agent a message ahead of the answer. */
  emit(message: JsonObject): void;
  /** While the agent is behind in reading, a promise that resolves once it has caught up. */
  readonly whenReady?: WhenReady;
  readonly onPriming?: UpstreamSendOptions['onPriming'];
  /** Calls back if the agent hangs up before the answer. */
  onGone?(listener: () => void): void;
}

export interface AttemptOptions {
  readonly upstream: Upstream;
  readonly headers: AgentHeaders;
  /** `Infinity` for no limit. */
  readonly silenceMs: number;
  /** The server is waiting for the agent, so its silence is not its fault. */
  readonly isWaitingForAgent?: () => boolean;
  /** Sees each message of the server's before the agent does. */
  readonly onMessage: (message: JsonObject) => void;
}

export type AttemptResult = { readonly exchange: MessageExchange } | { readonly failure: AttemptFailure };

/** One request on its way, over all its attempts. */
export class PendingRequest implements Trace {
  readonly message: JsonObject;
  readonly caller: Caller;
  readonly serial: number;
  readonly startedAt: number;
  attempt = 1;
  /** The agent no longer wants the answer. */
  isCancelled = false;
  /** False once a cancellation may have meant it, or the server has asked what it would ask again. */
  mayRepeat = true;
  #controller: AbortController | undefined;
  #timer: NodeJS.Timeout | undefined;
  #progressShown = Number.NEGATIVE_INFINITY;

  constructor(
    message: JsonObject,
    caller: Caller,
    { serial, startedAt }: Pick<Trace, 'serial' | 'startedAt'>,
  ) {
    this.message = message;
    this.caller = caller;
    this.serial = serial;
    this.startedAt = startedAt;
  }

  /** Sends it once. A later attempt has a new id, as a session may use each only once. */
  async send({
    upstream,
    headers,
    silenceMs,
    isWaitingForAgent,
    onMessage,
  }: AttemptOptions): Promise<AttemptResult> {
    const controller = new AbortController();
    let timedOut = false;
    const expire = () => {
      // While we wait for the agent to read, we are not reading the server either.
      if (isWaitingForAgent?.() || this.caller.whenReady?.()) return this.restartClock();
      timedOut = true;
      controller.abort(new Cancellation({ reason: 'timed out' }));
    };
    this.#controller = controller;
    this.#timer = Number.isFinite(silenceMs) ? setTimeout(expire, silenceMs) : undefined;
    try {
      const exchange = await upstream.send(
        this.attempt > 1 ? withValue(this.message, ['id'], freshId()) : this.message,
        {
          headers,
          addsNoHeaders: this.caller.setsHeaders,
          signal: controller.signal,
          whenReady: this.caller.whenReady,
          onPriming: this.caller.onPriming,
          onMessage: (message) => {
            onMessage(message);
            this.relay(message);
          },
        },
      );
      const failure = failureOfExchange(exchange);
      return failure ? { failure } : { exchange };
    } catch (error) {
      return {
        failure: timedOut
          ? { cause: 'timeout', words: `it timed out after ${silenceMs / 1000} s` }
          : failureOfThrow(error),
      };
    } finally {
      clearTimeout(this.#timer);
      this.#timer = this.#controller = undefined;
    }
  }

  /** Passes on a message of the server's, unless it is progress that an earlier attempt has shown. */
  relay(message: JsonObject): void {
    if (isId(message.id)) this.mayRepeat = false;
    const { progress } = paramsOf(message);
    if (message.method === 'notifications/progress' && typeof progress === 'number') {
      this.restartClock();
      if (this.attempt > 1 && progress <= this.#progressShown) return;
      this.#progressShown = Math.max(progress, this.#progressShown);
    }
    this.caller.emit(message);
  }

  restartClock(): void {
    this.#timer?.refresh();
  }

  /** Stops waiting. With a `Cancellation`, the server is told too. */
  abandon(reason: Error): void {
    this.isCancelled = true;
    this.#controller?.abort(reason);
  }
}
