import { isObject, type JsonObject } from '../../../json/values.js';
import type { ProbeFailure } from '../../../scoring/observation/probe-result.js';
import { type RequestOutcome, readReply } from '../../mcp/index.js';
import { resultText, resultValue } from '../../mcp/tool-call/index.js';
import type { Problem } from '../outcomes.js';
import { errorInside, remarkIn } from './error-inside.js';
import { type RefusedBy, type ReportedError, refusalIn, saysAny } from './refusal.js';

/** What came back, as expectations read it. */
export interface Content {
  /** Structured content, else the JSON in the text, else the text. */
  readonly value: unknown;
  readonly text: string;
  readonly elapsedMs: number;
}

export interface SuccessReply extends Content {
  readonly kind: 'success';
  readonly result: JsonObject;
  /** Its content reads as an error, though the server did not mark it as one. */
  readonly error?: ReportedError;
  /** It is a remark with the words of a refusal, which may yet be the tool's true answer. */
  readonly soundsRefused?: boolean;
  readonly refusedBy?: RefusedBy;
}

export interface ErrorReply extends Content {
  readonly kind: 'error';
  readonly error: ReportedError;
  readonly refusedBy?: RefusedBy;
}

/** No call was made, or nothing that can be judged came back. */
export interface NoReply {
  readonly kind: 'none';
  readonly problem: Problem;
  /** Set when this is itself a refusal of the caller. */
  readonly refusedBy?: RefusedBy;
}

export type CallReply = SuccessReply | ErrorReply | NoReply;

export function noReply(outcome: Problem['outcome'], message: string, refusedBy?: RefusedBy): NoReply {
  return { kind: 'none', problem: { outcome, message }, refusedBy };
}

/** `refusals` are the server's own words for turning a caller away. */
export function replyOf(outcome: RequestOutcome, refusals: readonly string[]): CallReply {
  const { elapsedMs } = outcome;
  const reply = readReply(outcome);
  const { httpStatus, rpcCode } = reply;
  const errorOf = (message: string, channel: ReportedError['channel'] = 'error_text'): ReportedError => ({
    message,
    httpStatus,
    rpcCode,
    channel,
  });
  const failure = (error: ReportedError, value: unknown): ErrorReply => {
    const refusedBy = refusalIn(error, refusals);
    return { kind: 'error', error, value, text: error.message, elapsedMs, refusedBy };
  };
  if (outcome.kind === 'rpc_error') {
    const { data } = outcome.error;
    return failure(errorOf(reply.message, 'rpc_error'), { ...outcome.error, ...(isObject(data) && data) });
  }
  if (reply.kind === 'no_answer') return unanswered(reply.failure);
  if (reply.failure) {
    const asError = failure(errorOf(reply.message, 'http_status'), undefined);
    return (httpStatus ?? 0) >= 400 || asError.refusedBy ? asError : noReply('invalid_result', reply.message);
  }
  if (reply.kind === 'interim') {
    return noReply('no_answer', 'the tool asked for input or started a task, which a contract cannot follow');
  }
  const { result } = reply;
  const [value, text] = [resultValue(result), resultText(result)];
  if (reply.kind === 'tool_error') return failure(errorOf(text || (JSON.stringify(value) ?? '')), value);
  const success = { kind: 'success', result, value, text, elapsedMs } as const;
  const remark = remarkIn(value);
  const isOwnRefusal = remark !== undefined && saysAny(remark, refusals);
  const inside = isOwnRefusal ? remark : errorInside(value);
  if (inside !== undefined) {
    return { ...success, error: errorOf(inside), refusedBy: refusalIn(errorOf(inside), refusals) };
  }
  return { ...success, soundsRefused: remark !== undefined && refusalIn(errorOf(remark), []) !== undefined };
}

function unanswered({ cause, detail }: ProbeFailure): NoReply {
  const isDown = cause === 'refused' || cause === 'dns' || cause === 'local_network';
  return noReply(isDown ? 'unreachable' : 'no_answer', detail);
}
