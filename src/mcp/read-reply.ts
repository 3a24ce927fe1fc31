import { isObject, type JsonObject } from '../../json/values.js';
import type { ProbeFailure } from '../../scoring/observation/probe-result.js';
import { asFailure, resultOf } from './outcome.js';
import { resultText } from './tool-call/result-value.js';
import type { RequestOutcome } from './types.js';

const MAX_QUOTE_LENGTH = 200;

/** What an answer amounts to. The probes, the audit, contracts and the proxy each judge it by their own rules. */
export type ServerReply = {
  /** The server's error message, or else our description of the failure. Empty for a success. */
  readonly message: string;
  readonly httpStatus?: number;
  readonly rpcCode?: number;
} & (
  | {
      /** `interim`: the server asks for input, or started a task. */
      readonly kind: 'success' | 'tool_error' | 'interim';
      readonly result: JsonObject;
      readonly failure?: undefined;
    }
  | {
      /** `no_result`: something came back, but neither a JSON-RPC error nor a result that is an object. */
      readonly kind: 'rpc_error' | 'no_result' | 'no_answer';
      readonly failure: ProbeFailure;
    }
);

export function readReply(outcome: RequestOutcome): ServerReply {
  const { httpStatus } = outcome;
  const result = resultOf(outcome);
  if (result) {
    if (isInterim(result)) return { kind: 'interim', result, message: '', httpStatus };
    if (result.isError === true)
      return { kind: 'tool_error', result, message: resultText(result), httpStatus };
    return { kind: 'success', result, message: '', httpStatus };
  }
  const failure = asFailure(outcome);
  if (outcome.kind === 'rpc_error') {
    return {
      kind: 'rpc_error',
      failure,
      message: outcome.error.message,
      httpStatus,
      rpcCode: outcome.error.code,
    };
  }
  return {
    kind: outcome.kind === 'failed' ? 'no_answer' : 'no_result',
    failure,
    message: failure.detail,
    httpStatus,
  };
}

export function isInterim({ resultType, task, content }: JsonObject): boolean {
  if (resultType === 'input_required' || resultType === 'task') return true;
  return content === undefined && isObject(task) && typeof task.taskId === 'string';
}

/** The start of a server's text, for a message or a record. */
export function excerpt(text: string, maxLength = MAX_QUOTE_LENGTH): string {
  return text.slice(0, maxLength).toWellFormed();
}
