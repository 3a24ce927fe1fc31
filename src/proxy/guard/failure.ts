import { isObject, type JsonObject } from '../../../json/values.js';
import type { FailureCause } from '../../../scoring/observation/probe-result.js';
import { excerpt, type MessageExchange, outcomeOf, readReply } from '../../mcp/index.js';
import { failureOfError } from '../../net/index.js';
import { explicitError } from '../messages/answer.js';
import { OUTCOME_UNKNOWN } from './judge-result.js';
import type { Ruling } from './verdict.js';

/** An attempt that brought no answer of the server's own. */
export interface AttemptFailure {
  readonly cause: FailureCause;
  /** For the agent. It may quote the server. */
  readonly words: string;
  /** For the log. */
  readonly detail?: string;
}

const TRANSIENT: ReadonlySet<FailureCause> = new Set(['timeout', 'server_error', 'reset', 'refused']);
const MAX_QUOTE_LENGTH = 300;

export function failureOfThrow(error: unknown): AttemptFailure {
  const { cause, detail } = failureOfError(error);
  return { cause, words: detail };
}

/** A 5xx, or a redirect to another origin, which the agent would follow past the guard. */
export function failureOfExchange(exchange: MessageExchange): AttemptFailure | undefined {
  const status = exchange.head?.status ?? 200;
  // Real servers send a good result under a bad status.
  if (status < 300 || (status >= 400 && status < 500) || isObject(exchange.reply?.result)) return undefined;
  const detail = `HTTP ${status}`;
  if (status < 400)
    return { cause: 'http_error', words: `${detail}, a redirect that leaves the upstream’s origin`, detail };
  const { kind, message } = readReply(outcomeOf(exchange, ''));
  const quote = kind === 'rpc_error' && message ? `: ${excerpt(message, MAX_QUOTE_LENGTH)}` : '';
  return { cause: 'server_error', words: detail + quote, detail };
}

export function isTransient({ cause }: AttemptFailure): boolean {
  return TRANSIENT.has(cause);
}

/** The explicit error for a request whose last attempt failed. */
export function ruleOnFailure(
  request: JsonObject,
  { cause, words, detail }: AttemptFailure,
  { attempts, isRead }: { readonly attempts: number; readonly isRead: boolean },
): Ruling {
  const wasNotSent = cause === 'refused' || cause === 'dns';
  const isUnknown = request.method === 'tools/call' && !isRead && !wasNotSent;
  const subject = wasNotSent ? 'the server could not be reached' : 'the server failed to answer';
  const tries = attempts > 1 ? ` in ${attempts} attempts` : '';
  const text = `${subject}${tries} (${words}).${isUnknown ? ` ${OUTCOME_UNKNOWN}` : ''}`;
  return {
    decision: 'block',
    reason: cause,
    detail,
    warnings: isUnknown ? ['outcome_unknown'] : [],
    answer: explicitError(request, text, cause === 'timeout' ? 504 : 502),
  };
}
