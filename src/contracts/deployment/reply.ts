import { isObject, type JsonObject } from '../../../json/values.js';
import type { ProbeFailure } from '../../../scoring/observation/probe-result.js';
import { type RequestOutcome, readReply } from '../../mcp/index.js';
import { resultText, resultValue } from '../../mcp/tool-call/index.js';
import type { Problem } from '../outcomes.js';
import { errorInside, remarkIn } from './error-inside.js';
import { type Complaint, type RefusedBy, refusalIn, saysAny } from './refusal.js';

/** What came back, as expectations read it. */
export interface Content {
  /** Structured content, else the JSON in the text, else the text. */
  readonly value: unknown;
  readonly text: string;
  readonly elapsedMs: number;
}

export interface Success extends Content {
  readonly kind: 'success';
  readonly result: JsonObject;
  /** Its content reads as an error, though the server did not mark it as one. */
  readonly complaint?: Complaint;
  /** It is a remark with the words of a refusal, which may yet be the tool's true answer. */
  readonly soundsRefused?: boolean;
  readonly refusedBy?: RefusedBy;
}

export interface Failure extends Content {
  readonly kind: 'error';
  readonly complaint: Complaint;
  readonly refusedBy?: RefusedBy;
}

/** No call was made, or nothing that can be judged came back. */
export interface Silence {
  readonly kind: 'none';
  readonly problem: Problem;
  /** Set when this is itself a way of turning the caller away. */
  readonly refusedBy?: RefusedBy;
}

export type Reply = Success | Failure | Silence;

export function silence(outcome: Problem['outcome'], message: string, refusedBy?: RefusedBy): Silence {
  return { kind: 'none', problem: { outcome, message }, refusedBy };
}

/** `refusals` are the server's own words for turning a caller away. */
export function replyOf(outcome: RequestOutcome, refusals: readonly string[]): Reply {
  const { elapsedMs } = outcome;
  const reply = readReply(outcome);
  const { httpStatus, rpcCode } = reply;
  const complain = (message: string, channel: Complaint['channel'] = 'error_text'): Complaint => ({
    message,
    httpStatus,
    rpcCode,
    channel,
  });
  const failure = (complaint: Complaint, value: unknown): Failure => {
    const refusedBy = refusalIn(complaint, refusals);
    return { kind: 'error', complaint, value, text: complaint.message, elapsedMs, refusedBy };
  };
  if (outcome.kind === 'rpc_error') {
    const { data } = outcome.error;
    return failure(complain(reply.message, 'rpc_error'), { ...outcome.error, ...(isObject(data) && data) });
  }
  if (reply.kind === 'no_answer') return unanswered(reply.failure);
  if (reply.failure) {
    const asError = failure(complain(reply.message, 'http_status'), undefined);
    return (httpStatus ?? 0) >= 400 || asError.refusedBy ? asError : silence('invalid_result', reply.message);
  }
  if (reply.kind === 'interim') {
    return silence('no_answer', 'the tool asked for input or started a task, which a contract cannot follow');
  }
  const { result } = reply;
  const [value, text] = [resultValue(result), resultText(result)];
  if (reply.kind === 'tool_error') return failure(complain(text || (JSON.stringify(value) ?? '')), value);
  const success = { kind: 'success', result, value, text, elapsedMs } as const;
  const remark = remarkIn(value);
  const isOwnRefusal = remark !== undefined && saysAny(remark, refusals);
  const inside = isOwnRefusal ? remark : errorInside(value);
  if (inside !== undefined) {
    return { ...success, complaint: complain(inside), refusedBy: refusalIn(complain(inside), refusals) };
  }
  return { ...success, soundsRefused: remark !== undefined && refusalIn(complain(remark), []) !== undefined };
}

function unanswered({ cause, detail }: ProbeFailure): Silence {
  const isDown = cause === 'refused' || cause === 'dns' || cause === 'local_network';
  return silence(isDown ? 'unreachable' : 'no_answer', detail);
}
