import { isObject, type JsonObject } from '../../json/values.js';
import type { FailureCause } from '../../scoring/observation/probe-result.js';
import { excerpt, isDisconnect, type RequestOutcome, RPC_CODES, readReply } from '../mcp/index.js';
import { inspectToolResult, type ResultFault, resultValue } from '../mcp/tool-call/index.js';

const WORDS_FOR_NULL = new Set(['undefined', 'None', 'nil']);

/** `no_rows` is an empty list, which may well be the right answer to made-up arguments. */
export type ContentLevel = 'null' | 'empty' | 'no_rows' | 'something';

/** What came of one request. It keeps the server's error messages, and never the data that a tool returned. */
export type AuditedBehaviour = { readonly detail: string; readonly elapsedMs: number } & (
  | {
      /** The server presents it as a success. */
      readonly kind: 'success';
      readonly substance: ContentLevel;
      readonly faults: readonly ResultFault[];
      /** Why the output schema could not be applied. */
      readonly unchecked?: string;
    }
  /** A JSON-RPC error, an HTTP 4xx or `isError`. */
  | { readonly kind: 'refusal'; readonly faults: readonly ResultFault[] }
  /** An HTTP 5xx without a JSON-RPC error. */
  | { readonly kind: 'server_error' }
  /** The connection or the process ended. */
  | { readonly kind: 'crash' }
  | { readonly kind: 'timeout' }
  /** A process passed over a line and went on serving. */
  | { readonly kind: 'ignored' }
  /** It shows nothing of the server's behaviour: a demand for credentials, a rate limit, a request for input. */
  | { readonly kind: 'unseen'; readonly cause?: FailureCause }
);

/** With `tool`, the result is also checked against its output schema. */
export function behaviourOf(outcome: RequestOutcome, tool?: JsonObject): AuditedBehaviour {
  const { elapsedMs, httpStatus = 200 } = outcome;
  const { kind, message, rpcCode, failure } = readReply(outcome);
  if (outcome.kind === 'result' && !outcome.challenge && (httpStatus < 400 || !failure)) {
    if (kind === 'interim')
      return { kind: 'unseen', detail: 'it asked for input, or started a task', elapsedMs };
    const { faults, unchecked } = inspectToolResult(outcome.result, tool);
    return kind === 'tool_error'
      ? { kind: 'refusal', faults, detail: `isError: ${excerpt(message) || 'no text'}`, elapsedMs }
      : { kind: 'success', ...contentLevelOf(outcome.result, faults), faults, unchecked, elapsedMs };
  }
  const { cause, detail } = failure ?? { cause: 'auth_required', detail: `HTTP ${httpStatus}` };
  const seen = { detail, elapsedMs };
  if (kind === 'no_answer') {
    if (cause === 'timeout') return { ...seen, kind: 'timeout' };
    return isDisconnect(cause) ? { ...seen, kind: 'crash' } : { ...seen, kind: 'unseen', cause };
  }
  // A parser's "invalid token" reads like a demand for credentials, but is none under these codes.
  const isAboutForm =
    (rpcCode === RPC_CODES.parseError || rpcCode === RPC_CODES.invalidRequest) && httpStatus <= 400;
  if (cause === 'throttled' || (outcome.challenge && !isAboutForm)) return { ...seen, kind: 'unseen', cause };
  if (kind === 'rpc_error') return { ...seen, kind: 'refusal', faults: [] };
  if (httpStatus >= 500) return { ...seen, kind: 'server_error' };
  if (httpStatus >= 400) return { ...seen, kind: 'refusal', faults: [] };
  if (httpStatus >= 300) return { ...seen, kind: 'unseen', cause };
  return readOddSuccess(outcome, detail);
}

function readOddSuccess(outcome: RequestOutcome, detail: string): AuditedBehaviour {
  const { elapsedMs, httpStatus } = outcome;
  if (outcome.kind !== 'not_json_rpc' || outcome.text.trim() === '') {
    return { kind: 'success', substance: 'null', faults: [], detail, elapsedMs };
  }
  const message = `HTTP ${httpStatus}, with a body that is not JSON-RPC`;
  const fault: ResultFault = { code: 'not_an_object', pointer: '', message, repairable: false };
  return { kind: 'success', substance: 'something', faults: [fault], detail: message, elapsedMs };
}

function contentLevelOf(
  result: unknown,
  faults: readonly ResultFault[],
): { substance: ContentLevel; detail: string } {
  if (result === null || result === undefined) return { substance: 'null', detail: 'the result is null' };
  if (faults.some(({ code }) => code === 'empty_content') || isEmpty(result)) {
    return { substance: 'empty', detail: 'the result has no content' };
  }
  const values = valuesOf(result);
  const all = (test: (value: unknown) => boolean) => values.length > 0 && values.every(test);
  if (all(isNull)) return { substance: 'null', detail: 'the content is only a word for null' };
  if (all((value) => Array.isArray(value) && value.length === 0)) {
    return { substance: 'no_rows', detail: 'the content is an empty list, which may be the right answer' };
  }
  if (all((value) => isNull(value) || isEmpty(value)))
    return { substance: 'empty', detail: 'the content is empty' };
  return { substance: 'something', detail: 'the result has content' };
}

/** What a result says in its text and in its structured content. Nothing, if it holds more than those. */
function valuesOf(result: unknown): unknown[] {
  if (!isObject(result)) return [];
  const { content, structuredContent } = result;
  const isText = (item: unknown) => isObject(item) && typeof item.text === 'string';
  if (content != null && !(Array.isArray(content) && content.every(isText))) return [];
  return [resultValue({ content }), unwrapped(structuredContent ?? undefined)].filter(
    (value) => value !== undefined,
  );
}

/** The Python SDK sends any value but an object as `{result: value}`. */
function unwrapped(value: unknown): unknown {
  return isObject(value) && Object.keys(value).join() === 'result' ? value.result : value;
}

function isNull(value: unknown): boolean {
  return value === null || (typeof value === 'string' && WORDS_FOR_NULL.has(value.trim()));
}

function isEmpty(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}
