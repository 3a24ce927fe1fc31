import { isObject, type JsonObject } from '../../json/values.js';
import type { FailureCause } from '../../scoring/observation/probe-result.js';
import { failureOf, type Outcome } from '../mcp/index.js';
import { inspectToolResult, type ResultFault, resultText, resultValue } from '../mcp/tool-call/index.js';

const MAX_QUOTE_LENGTH = 200;
const WORDS_FOR_NULL = new Set(['undefined', 'None', 'nil']);
const CRASHES: ReadonlySet<FailureCause> = new Set(['reset', 'process_exited']);

/** `no_rows` is an empty list, which may well be the right answer to made-up arguments. */
export type Substance = 'null' | 'empty' | 'no_rows' | 'something';

/** What came of one request. It keeps the server's complaints, and never the data that a tool returned. */
export type Reply = { readonly detail: string; readonly elapsedMs: number } & (
  | {
      /** The server presents it as a success. */
      readonly kind: 'success';
      readonly substance: Substance;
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
  /** It shows nothing of the server's behaviour: a gate, a limit, a request for input. */
  | { readonly kind: 'unseen'; readonly cause?: FailureCause }
);

/** `tool` brings its output schema to bear. */
export function readReply(outcome: Outcome, tool?: JsonObject): Reply {
  const { elapsedMs, httpStatus = 200 } = outcome;
  if (outcome.kind === 'result' && !outcome.challenge && (httpStatus < 400 || isObject(outcome.result))) {
    return readResult(outcome.result, tool, elapsedMs);
  }
  const { cause, detail } = failureOf(outcome) ?? { cause: 'auth_required', detail: `HTTP ${httpStatus}` };
  const seen = { detail, elapsedMs };
  if (outcome.kind === 'failed') {
    if (cause === 'timeout') return { ...seen, kind: 'timeout' };
    return CRASHES.has(cause) ? { ...seen, kind: 'crash' } : { ...seen, kind: 'unseen', cause };
  }
  if (cause === 'throttled' || isGate(outcome)) return { ...seen, kind: 'unseen', cause };
  if (outcome.kind === 'rpc_error') return { ...seen, kind: 'refusal', faults: [] };
  if (httpStatus >= 500) return { ...seen, kind: 'server_error' };
  if (httpStatus >= 400) return { ...seen, kind: 'refusal', faults: [] };
  if (httpStatus >= 300) return { ...seen, kind: 'unseen', cause };
  return readOddSuccess(outcome, detail);
}

/** A parser's "invalid token" reads like a demand for one, but not under the codes for a bad request. */
function isGate(outcome: Outcome): boolean {
  const code = outcome.kind === 'rpc_error' ? outcome.error.code : undefined;
  const isAboutForm = (code === -32700 || code === -32600) && (outcome.httpStatus ?? 200) <= 400;
  return outcome.challenge !== undefined && !isAboutForm;
}

function readOddSuccess(outcome: Outcome, detail: string): Reply {
  const { elapsedMs, httpStatus } = outcome;
  if (outcome.kind !== 'not_json_rpc' || outcome.text.trim() === '') {
    return { kind: 'success', substance: 'null', faults: [], detail, elapsedMs };
  }
  const message = `HTTP ${httpStatus}, with a body that is not JSON-RPC`;
  const fault: ResultFault = { code: 'not_an_object', pointer: '', message, repairable: false };
  return { kind: 'success', substance: 'something', faults: [fault], detail: message, elapsedMs };
}

function readResult(result: unknown, tool: JsonObject | undefined, elapsedMs: number): Reply {
  const { faults, isError, interim, unchecked } = inspectToolResult(result, tool);
  if (interim) return { kind: 'unseen', detail: 'it asked for input, or started a task', elapsedMs };
  if (isError) {
    const detail = `isError: ${resultText(result).slice(0, MAX_QUOTE_LENGTH).toWellFormed() || 'no text'}`;
    return { kind: 'refusal', faults, detail, elapsedMs };
  }
  return { kind: 'success', ...substanceOf(result, faults), faults, unchecked, elapsedMs };
}

function substanceOf(
  result: unknown,
  faults: readonly ResultFault[],
): { substance: Substance; detail: string } {
  if (result === null || result === undefined) return { substance: 'null', detail: 'the result is null' };
  if (faults.some(({ code }) => code === 'empty_content') || isHollow(result)) {
    return { substance: 'empty', detail: 'the result has no content' };
  }
  const values = valuesOf(result);
  const all = (test: (value: unknown) => boolean) => values.length > 0 && values.every(test);
  if (all(isNull)) return { substance: 'null', detail: 'the content is only a word for null' };
  if (all((value) => Array.isArray(value) && value.length === 0)) {
    return { substance: 'no_rows', detail: 'the content is an empty list, which may be the right answer' };
  }
  if (all((value) => isNull(value) || isHollow(value)))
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

function isHollow(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}
