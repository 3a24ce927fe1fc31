import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, type JsonObject } from '../../../json/values.js';
import { messageOf } from '../../common/errors.js';
import { isCall, isId, jsonTextOf, type MessageExchange, RPC_CODES } from '../../mcp/index.js';
import { onAbort } from '../../net/index.js';
import type { LockedView } from '../guard/locked-view.js';
import { malformationOf } from '../guard/malformation.js';
import { screenResult } from '../guard/screen-result.js';
import type { ServerGate } from '../guard/server-gate.js';
import type { Ruling } from '../guard/verdict.js';
import { MAX_BACKLOG, MAX_UNREAD_BYTES, SLOW_AGENT_WAIT_MS } from '../limits.js';
import type { EndCause, SessionLog } from '../log/session-log.js';
import { ACCEPTED, type AgentResponse, explicitError, relayed, rpcError } from '../messages/answer.js';
import { isModern, paramsOf } from '../messages/fields.js';
import { type Malformation, NOT_AN_OBJECT } from '../messages/parse-body.js';
import type { ProxySettings } from '../settings.js';
import {
  Cancellation,
  type ListenOptions,
  type Upstream,
  type UpstreamEvents,
} from '../upstream/upstream.js';
import { ListReader } from './list-reader.js';
import { type Caller, PendingRequest } from './pending-request.js';
import { isLasting, plainRuling, Relay } from './relay.js';
import { serveCall } from './serve-call.js';
import { serveHandshake, servePrompts, serveTools } from './serve-definitions.js';
import type { SessionParts } from './session-parts.js';
import { ToolWatch } from './tool-watch.js';

const GUARDED = new Map<unknown, (request: PendingRequest, parts: SessionParts) => Promise<Ruling>>([
  ['tools/call', serveCall],
  ['tools/list', serveTools],
  ['prompts/list', servePrompts],
  ['initialize', serveHandshake],
  ['server/discover', serveHandshake],
]);
/** A server of the `initialize` era may be sent these before it can be asked for its tools. */
const BEFORE_CONTACT = new Set<unknown>(['initialize', 'server/discover', 'ping']);

export interface SessionOptions {
  readonly settings: ProxySettings;
  readonly gate: ServerGate;
  readonly view: LockedView | undefined;
  readonly log: SessionLog;
  readonly openUpstream: (events: UpstreamEvents) => Upstream;
}

/** One agent's conversation with the server, whatever carries it on either side. */
export class Session {
  /** Several agents use it, so a request's id does not say whose it is. */
  isShared = false;
  /** Where the server's own messages go. Until there is such a place, they wait. */
  listener: Pick<Caller, 'emit' | 'whenReady'> | undefined;
  /** The process or the event stream has gone. */
  onUpstreamClosed: ((reason: string) => void) | undefined;
  readonly upstream: Upstream;
  readonly #parts: SessionParts;
  readonly #gate: ServerGate;
  readonly #forgetGate: () => void;
  readonly #onWarning: ProxySettings['onWarning'];
  readonly #pending = new Map<PendingRequest, Promise<AgentResponse>>();
  readonly #ending = new AbortController();
  readonly #stalled = new WeakSet<Promise<void>>();
  readonly #backlog: JsonObject[] = [];
  #ended: Promise<void> | undefined;

  constructor({ settings, gate, view, log, openUpstream }: SessionOptions) {
    this.upstream = openUpstream({
      onMessage: (message) => this.#receiveUnasked(message),
      whenReady: () => this.#whenAgentsReady(),
      onClose: (error) => this.onUpstreamClosed?.(error.message),
    });
    const relay = new Relay(this.upstream, log, settings, (message) => this.#observe(message));
    const reader = new ListReader(relay, log, settings.timeoutMs);
    const watch = new ToolWatch(view, reader, log, settings);
    this.#parts = { rules: settings.rules, view, log, relay, reader, watch };
    this.#onWarning = settings.onWarning;
    this.#gate = gate;
    this.#forgetGate = onAbort(gate.signal, () => void this.end('forbidden_server'));
  }

  /** Aborts when the session ends. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  /** Judges one message of the agent, forwards it if it is allowed, and gives the answer. Never rejects. */
  async handle(message: unknown, caller: Caller): Promise<AgentResponse> {
    if (!isObject(message)) return this.refuse(message, NOT_AN_OBJECT);
    const forbidden = this.#gate.refusalOf(message);
    if (forbidden) return forbidden;
    if (this.signal.aborted)
      return isCall(message) && isId(message.id)
        ? explicitError(message, 'the request was not sent: the session has ended.')
        : ACCEPTED;
    const malformation = malformationOf(message, caller.headers);
    if (malformation) return this.refuse(message, malformation);
    if (message.method === 'notifications/cancelled' && this.#cancel(paramsOf(message))) return ACCEPTED;

    const request = new PendingRequest(message, caller, this.#parts.log.trace(message));
    // Hanging up is how the stateless revision cancels. In the older ones the server goes on.
    caller.onGone?.(() =>
      request.abandon(isModern(message) ? new Cancellation({}) : new Error('the agent hung up')),
    );
    const answer = isCall(message) && isId(message.id) ? this.#serve(request) : this.#deliver(request);
    this.#pending.set(request, answer);
    return answer.finally(() => this.#pending.delete(request));
  }

  refuse(message: unknown, malformation: Malformation): AgentResponse {
    return refuseMalformed(this.#parts.log, message, malformation);
  }

  /** Relays what the server says unasked, until the agent or the server ends the stream. */
  async listen({
    onGone,
    ...listening
  }: Omit<ListenOptions, 'signal'> & Pick<Caller, 'onGone'>): Promise<MessageExchange | undefined> {
    const stop = new AbortController();
    const forgetEnding = onAbort(this.signal, () => stop.abort());
    onGone?.(() => stop.abort());
    const { onMessage, whenReady } = listening;
    const listener = { emit: onMessage, whenReady };
    try {
      return await this.upstream.listen({
        ...listening,
        signal: stop.signal,
        onOpen: () => {
          listening.onOpen();
          this.listener = listener;
          for (const message of this.#backlog.splice(0)) onMessage(message);
        },
        onMessage: (message, eventId) => {
          this.#observe(message);
          onMessage(message, eventId);
        },
      });
    } finally {
      forgetEnding();
      if (this.listener === listener) this.listener = undefined;
    }
  }

  /** Resolves once each request that will end by itself has its answer. */
  async drain(): Promise<void> {
    await Promise.all(
      [...this.#pending].filter(([{ message }]) => !isLasting(message)).map(([, answer]) => answer),
    );
  }

  /** Gives up what is under way, and writes the summary after the last decision. */
  end(cause: EndCause): Promise<void> {
    this.#ended ??= this.#end(cause);
    return this.#ended;
  }

  async #end(cause: EndCause): Promise<void> {
    const { watch, reader, log } = this.#parts;
    const reason = new Error('the session ended');
    this.#forgetGate();
    watch.stop();
    // When the server has gone, each request is about to fail with the true reason.
    if (cause !== 'upstream_closed') {
      reader.stop(reason);
      for (const request of this.#pending.keys()) request.abandon(reason);
    }
    this.#ending.abort(reason);
    await Promise.all(this.#pending.values());
    log.end(cause);
    await this.upstream.close();
  }

  async #serve(request: PendingRequest): Promise<AgentResponse> {
    const { message, caller } = request;
    const { watch, log } = this.#parts;
    const identity = { message, headers: caller.headers };
    if (!BEFORE_CONTACT.has(message.method)) watch.noteAgent(identity);
    const ruled = await this.#rule(request).catch((error): Ruling => {
      this.#onWarning(`a request failed in the proxy itself: ${messageOf(error)}`);
      return {
        decision: 'block',
        reason: 'internal',
        answer: explicitError(message, 'the proxy itself failed; the outcome is unknown.', 500),
      };
    });
    const wasCutOff = ruled.reason === 'cancelled' && this.signal.aborted && !isLasting(message);
    const ruling = wasCutOff ? cutOff(message) : ruled;
    log.decide(request, ruling);
    if (message.method === 'server/discover' && isObject(ruling.answer.reply?.result))
      watch.noteAgent(identity, { isNew: true });
    return ruling.answer;
  }

  async #rule(request: PendingRequest): Promise<Ruling> {
    const guarded = GUARDED.get(request.message.method);
    const ruling = guarded
      ? await guarded(request, this.#parts)
      : plainRuling(request.message, await this.#parts.relay.pass(request));
    return screenResult(request.message, ruling, this.#parts.rules);
  }

  /** Forwards a notification, or the agent's answer to a request of the server's. */
  async #deliver(request: PendingRequest): Promise<AgentResponse> {
    const { message, caller } = request;
    const { relay, watch } = this.#parts;
    if (message.method === undefined) {
      relay.noteQuestion(message);
      for (const waiting of this.#pending.keys()) waiting.restartClock();
    }
    const passed = await relay.pass(request, { isRepeatable: false });
    if ('ruling' in passed) return passed.failure ? { status: 502, text: passed.failure.words } : ACCEPTED;
    const answer = relayed({}, passed.exchange);
    if (answer.status >= 400) return answer;
    if (message.method === 'notifications/initialized')
      watch.noteAgent({ message, headers: caller.headers }, { isNew: true });
    return ACCEPTED;
  }

  /** Whether the cancellation has been dealt with, and so need not be forwarded. */
  #cancel(params: JsonObject): boolean {
    const named = [...this.#pending.keys()].filter(
      ({ message }) => isCall(message) && isId(message.id) && message.id === params.requestId,
    );
    for (const request of named) {
      if (this.isShared) request.mayRepeat = false;
      else request.abandon(new Cancellation(params));
    }
    return named.length > 0 && !this.isShared;
  }

  #observe(message: JsonObject): void {
    this.#parts.relay.noteQuestion(message);
    if (message.method === 'notifications/tools/list_changed') this.#parts.watch.listChanged();
  }

  /** A single channel does not say which request a question or a log message belongs to. The newest is likeliest. */
  #receiveUnasked(message: JsonObject): void {
    this.#observe(message);
    const serving = [...this.#pending.keys()].findLast(
      ({ message: { id, method } }) =>
        isId(id) && method !== undefined && !BEFORE_CONTACT.has(method) && method !== 'subscriptions/listen',
    );
    const isOfARequest = isId(message.id) || message.method === 'notifications/message';
    if (serving && (isOfARequest || !this.listener)) serving.relay(message);
    else if (this.listener) this.listener.emit(message);
    else this.#keepForListener(message);
  }

  #keepForListener(message: JsonObject): void {
    const backlog = this.#backlog;
    backlog.push(message);
    const length = () => backlog.reduce((sum, each) => sum + jsonTextOf(each).length, 0);
    while (backlog.length > MAX_BACKLOG || length() > MAX_UNREAD_BYTES) backlog.shift();
  }

  /**
   * Back-pressure on a single channel, where pausing for one agent delays every request. An agent that keeps
   * another request waiting too long is no longer waited for, and is cut off if it falls too far behind.
   */
  #whenAgentsReady(): Promise<void> | undefined {
    const ofRequests = () => [...this.#pending.keys()].map(({ caller }) => caller.whenReady?.());
    const wait = [...ofRequests(), this.listener?.whenReady?.()].find(
      (each) => each && !this.#stalled.has(each),
    );
    if (!wait) return undefined;
    const tooLong = sleep(SLOW_AGENT_WAIT_MS, true, { ref: false });
    return Promise.race([wait, tooLong]).then((isTooLong) => {
      if (isTooLong && ofRequests().includes(undefined)) this.#stalled.add(wait);
      return this.#whenAgentsReady();
    });
  }
}

function cutOff(request: JsonObject): Ruling {
  const answer = explicitError(request, 'the session ended before the answer; the outcome is unknown.');
  return { decision: 'block', reason: 'session_ended', warnings: ['outcome_unknown'], answer };
}

/** Logs the refusal of a message that is not forwarded, and gives its answer. */
export function refuseMalformed(
  log: SessionLog,
  message: unknown,
  { code, problem }: Malformation,
): AgentResponse {
  log.refused(message, 'malformed_request', problem);
  const isWellAddressed = code === RPC_CODES.invalidParams;
  return rpcError(isObject(message) ? message.id : null, code, problem, isWellAddressed ? 200 : 400);
}
