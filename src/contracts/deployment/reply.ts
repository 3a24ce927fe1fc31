import { isObject, type JsonObject } from '../../../classifier/json.js';
import type { ProbeFailure } from '../../../scoring/observation/probe-result.js';
import { failureOf, type Outcome } from '../../mcp/index.js';
import { inspectToolResult, resultText, resultValue } from '../../mcp/tool-call/index.js';
import type { Problem } from '../outcomes.js';
import { type Complaint, type RefusedBy, refusalIn } from './refusal.js';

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

const MAX_ERROR_TEXT_LENGTH = 300;
const BEGINS_AS_ERROR =
  /^\W*(?:(?:\w+ ){0,2}error\b ?[:\d-]|error\b|failed\b|(?:http )?[45]\d\d\b[: ]+[a-z]|unauthori[sz]ed|unauthenticated|forbidden|not (?:authori[sz]ed|authenticated|found|allowed|permitted)|(?:access|permission) denied|authentication (?:is )?(?:required|failed)|(?:invalid|missing|expired) (?:api key|token|credentials)|insufficient (?:permission|privilege|scope)|you (?:are not|do not have|don['’]t have) )/i;

export function silence(outcome: Problem['outcome'], message: string, refusedBy?: RefusedBy): Silence {
  return { kind: 'none', problem: { outcome, message }, refusedBy };
}

/** `refusals` are the server's own words for turning a caller away. */
export function readReply(outcome: Outcome, refusals: readonly string[]): Reply {
  const { elapsedMs, httpStatus } = outcome;
  const failure = (complaint: Complaint, value: unknown): Failure => {
    const refusedBy = refusalIn(complaint, refusals);
    return { kind: 'error', complaint, value, text: complaint.message, elapsedMs, refusedBy };
  };
  if (outcome.kind === 'failed') return unanswered(outcome.failure);
  if (outcome.kind === 'rpc_error') {
    const { code, message, data } = outcome.error;
    const value = { code, message, ...(data !== undefined && { data }), ...(isObject(data) && data) };
    return failure({ message, httpStatus, rpcCode: code, channel: 'rpc_error' }, value);
  }
  const result = outcome.kind === 'result' && isObject(outcome.result) ? outcome.result : undefined;
  if (!result) {
    const message = failureOf(outcome)?.detail ?? '';
    const asError = failure({ message, httpStatus, channel: 'http_status' }, undefined);
    return (httpStatus ?? 0) >= 400 || asError.refusedBy ? asError : silence('invalid_result', message);
  }
  if (inspectToolResult(result).interim) {
    return silence('no_answer', 'the tool asked for input or started a task, which a contract cannot follow');
  }
  const [value, text] = [resultValue(result), resultText(result)];
  const complain = (message: string): Complaint => ({ message, httpStatus, channel: 'error_text' });
  if (result.isError === true) return failure(complain(text || (JSON.stringify(value) ?? '')), value);
  const success = { kind: 'success', result, value, text, elapsedMs } as const;
  const disguised = errorIn(value, refusals);
  if (disguised === undefined) return success;
  return { ...success, complaint: complain(disguised), refusedBy: refusalIn(complain(disguised), refusals) };
}

function unanswered({ cause, detail }: ProbeFailure): Silence {
  const isDown = cause === 'refused' || cause === 'dns' || cause === 'local_network';
  return silence(isDown ? 'unreachable' : 'no_answer', detail);
}

/** The words of a value that is an error in all but its flag. A document that mentions an error is none. */
function errorIn(value: unknown, refusals: readonly string[]): string | undefined {
  if (typeof value === 'string') {
    if (value.length > MAX_ERROR_TEXT_LENGTH) return undefined;
    const isOwn = refusals.some((words) => value.toLowerCase().includes(words.toLowerCase()));
    return isOwn || BEGINS_AS_ERROR.test(value) ? value : undefined;
  }
  if (!isObject(value)) return undefined;
  const { error, ok, success, status } = value;
  const hasError = isObject(error) ? Object.keys(error).length > 0 : Boolean(error);
  return hasError || ok === false || success === false || status === 'error'
    ? JSON.stringify(value)
    : undefined;
}
