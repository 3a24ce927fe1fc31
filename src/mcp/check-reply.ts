import { isObject, type JsonObject } from '../../json/values.js';
import type { EnvelopeDeviation, TransportDeviation } from './deviations.js';
import { hasError, lacksId } from './json-rpc.js';
import { modernVersionOf } from './protocol.js';
import { isSuccess } from './transports/read-body.js';
import type { MessageExchange } from './transports/transport.js';

type OnDeviation = (code: TransportDeviation | EnvelopeDeviation, detail: string) => void;

const MAY_REQUIRE_INPUT = new Set<unknown>(['tools/call', 'prompts/get', 'resources/read']);
const CACHEABLE = /^server\/discover$|\/list$|^resources\/read$/;

/** Reports each way in which the answer to a well-formed request breaks the rules. */
export function checkReply(request: JsonObject, { reply, head }: MessageExchange, report: OnDeviation): void {
  if (!reply) return;

  const isRefusedUnread = hasError(reply) && lacksId(reply) && head !== undefined && !isSuccess(head);
  if (reply.jsonrpc !== '2.0') report('missing_jsonrpc', `jsonrpc is ${shown(reply.jsonrpc)}`);
  if (reply.id !== request.id && !isRefusedUnread) report('wrong_id', `the id is ${shown(reply.id)}`);
  if ('result' in reply && 'error' in reply) report('result_and_error', 'both keys are present');

  if (hasError(reply)) checkError(reply.error, report);
  else if (!('result' in reply)) report('missing_result', 'neither key is present');
  else if (!isObject(reply.result)) report('result_not_object', `the result is ${shown(reply.result)}`);
  else {
    if (head && !isSuccess(head)) report('result_under_error_status', `HTTP ${head.status}`);
    if (modernVersionOf(request)) checkModernResult(String(request.method), reply.result, report);
  }
}

function checkError(error: unknown, report: OnDeviation): void {
  if (isObject(error) && Number.isInteger(error.code) && typeof error.message === 'string') return;
  report('malformed_error', `the error is ${shown(error)}`);
}

function checkModernResult(method: string, result: JsonObject, report: OnDeviation): void {
  const { resultType = 'complete', ttlMs, cacheScope } = result;
  if (resultType !== 'complete') {
    // Extensions add result types of their own to the methods that can take time.
    if (!MAY_REQUIRE_INPUT.has(method)) report('invalid_result_type', `resultType is ${shown(resultType)}`);
    return;
  }
  const cacheable =
    typeof ttlMs === 'number' && ttlMs >= 0 && (cacheScope === 'public' || cacheScope === 'private');
  if (cacheable || !CACHEABLE.test(method)) return;
  report('missing_cache_fields', `ttlMs is ${shown(ttlMs)} and cacheScope is ${shown(cacheScope)}`);
}

function shown(value: unknown): string {
  return JSON.stringify(value) ?? 'missing';
}
