import { LRUCache } from 'lru-cache';
import type { JsonObject } from '../../../json/values.js';
import { hasError, isId, type MessageExchange, retry, START_TIMEOUT_MS } from '../../mcp/index.js';
import { type AttemptFailure, isTransient, ruleOnFailure } from '../guard/failure.js';
import type { Ruling } from '../guard/verdict.js';
import { AGENT_ANSWER_WAIT_MS, RETRY_WAIT_MS } from '../limits.js';
import type { SessionLog } from '../log/session-log.js';
import { ACCEPTED, type AgentResponse, explicitError, relayed } from '../messages/answer.js';
import { paramsOf } from '../messages/fields.js';
import type { ProxySettings } from '../settings.js';
import type { AgentHeaders, Upstream } from '../upstream/upstream.js';
import type { PendingRequest } from './pending-request.js';

const READING_METHODS = /\/list$|^(?:resources\/read|prompts\/get|completion\/complete|tasks\/get|ping)$/;
/** These are meant to stay open. */
const LASTING_METHODS = new Set<unknown>(['subscriptions/listen', 'tasks/result']);
const MAX_QUESTIONS = 100;

export interface ForwardOptions {
  /** Whether it may be sent again. By default that depends on the method. */
  readonly isRepeatable?: boolean;
  /** It changes nothing, so a failure leaves no doubt. */
  readonly isRead?: boolean;
  readonly headers?: AgentHeaders;
  /** In place of the proxy's time-out. */
  readonly silenceMs?: number;
}

/** The server's answer, or the ruling on a request that came to none. */
export type ForwardResult =
  { readonly exchange: MessageExchange } | { readonly ruling: Ruling; readonly failure?: AttemptFailure };

const CANCELLED: ForwardResult = { ruling: { decision: 'allow', reason: 'cancelled', answer: ACCEPTED } };

export function isLasting({ method }: JsonObject): boolean {
  return LASTING_METHODS.has(method);
}

/** Forwards a session's requests, with the time-out, the retries and the log line before each call. */
export class Relay {
  readonly #upstream: Upstream;
  readonly #log: SessionLog;
  readonly #settings: ProxySettings;
  readonly #onMessage: (message: JsonObject) => void;
  /** The server's requests that the agent has yet to answer. */
  readonly #questions = new LRUCache<string | number, true>({
    max: MAX_QUESTIONS,
    ttl: AGENT_ANSWER_WAIT_MS,
  });
  #isStarting: boolean;

  constructor(
    upstream: Upstream,
    log: SessionLog,
    settings: ProxySettings,
    onMessage: (message: JsonObject) => void,
  ) {
    this.#upstream = upstream;
    this.#log = log;
    this.#settings = settings;
    this.#onMessage = onMessage;
    this.#isStarting = settings.target.kind === 'stdio';
  }

  pass(request: PendingRequest, options: ForwardOptions = {}): Promise<ForwardResult> {
    const { message } = request;
    const { isRepeatable = READING_METHODS.test(String(message.method)), isRead = false } = options;
    let attempts = 0;
    const send = async (): Promise<ForwardResult> => {
      if (request.isCancelled) return CANCELLED;
      request.attempt = ++attempts;
      if (message.method === 'tools/call' && !this.#log.forward(request))
        return { ruling: unlogged(message) };
      const result = await request.send({
        upstream: this.#upstream,
        headers: options.headers ?? request.caller.headers,
        silenceMs: this.#silenceFor(message, options),
        isWaitingForAgent: this.#awaitsAgent,
        onMessage: this.#onMessage,
      });
      this.#isStarting = false;
      if ('exchange' in result) return result;
      const { failure } = result;
      return request.isCancelled
        ? CANCELLED
        : { ruling: ruleOnFailure(message, failure, { attempts, isRead }), failure };
    };
    return retry(send, (passed) => {
      const failure = 'failure' in passed ? passed.failure : undefined;
      const mayRetry = isRepeatable && request.mayRepeat && attempts <= this.#settings.retries;
      if (!failure || !isTransient(failure) || !mayRetry) return undefined;
      this.#log.decide(request, { decision: 'retry', reason: failure.cause, detail: failure.detail });
      return RETRY_WAIT_MS * 2 ** (attempts - 1);
    });
  }

  /** Keeps track of the server's questions, from a message in either direction. */
  noteQuestion(message: JsonObject): void {
    const { id, method } = message;
    const settled = method === 'notifications/cancelled' ? paramsOf(message).requestId : id;
    if (isId(id) && method !== undefined && method !== 'ping') this.#questions.set(id, true);
    else if (isId(settled)) this.#questions.delete(settled);
  }

  readonly #awaitsAgent = (): boolean => {
    this.#questions.purgeStale();
    return this.#questions.size > 0;
  };

  #silenceFor(message: JsonObject, { silenceMs = this.#settings.timeoutMs }: ForwardOptions): number {
    if (isLasting(message)) return Number.POSITIVE_INFINITY;
    return this.#isStarting ? Math.max(silenceMs, START_TIMEOUT_MS) : silenceMs;
  }
}

/** The ruling on an answer that is passed on unchanged: a protocol error, a challenge, or any other 4xx. */
export function passedRefusal(answer: AgentResponse): Ruling | undefined {
  const { status, reply } = answer;
  if (reply ? !hasError(reply) && ('result' in reply || status < 400) : status < 400) return undefined;
  if (status < 400) return { decision: 'allow', reason: 'rpc_error', answer };
  const reason = status === 401 || status === 403 ? 'auth_challenge' : 'http_error';
  return { decision: 'allow', reason, detail: `HTTP ${status}`, answer };
}

/** The ruling on a request that is only checked for having an answer. */
export function plainRuling(request: JsonObject, passed: ForwardResult): Ruling {
  if ('ruling' in passed) return passed.ruling;
  const answer = relayed(request, passed.exchange);
  const refusal = passedRefusal(answer);
  if (refusal) return refusal;
  if (answer.reply?.result != null) return { decision: 'allow', reason: 'ok', answer };
  // A subscription may simply end.
  if (request.method === 'subscriptions/listen' && !answer.reply)
    return { decision: 'allow', reason: 'ok', answer: ACCEPTED };
  return {
    decision: 'block',
    reason: 'null_result',
    answer: explicitError(request, 'the server gave no result.'),
  };
}

function unlogged(request: JsonObject): Ruling {
  const answer = explicitError(request, 'the call was not sent: the audit log cannot be written.');
  return { decision: 'block', reason: 'log_unwritable', answer };
}
