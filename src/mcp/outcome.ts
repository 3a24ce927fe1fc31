import { isObject, type JsonObject } from '../../json/values.js';
import type { FailureCause, ProbeFailure } from '../../scoring/observation/probe-result.js';
import { failed } from '../net/index.js';
import { challengeOf, demandsPayment, errorTextOf, isMarkup } from './challenge.js';
import { hasError } from './json-rpc.js';
import { RPC_CODES } from './protocol.js';
import type { MessageExchange } from './transports/transport.js';
import type { RequestOutcome, RpcError, ServerAnswer } from './types.js';

const SLOW_DOWN = /\brate[ _-]?limit|\btoo many requests\b/i;

/** Reads an exchange. `redact` takes our own secrets out of the server's error messages. */
export function outcomeOf(
  exchange: MessageExchange,
  method: string,
  redact = (text: string) => text,
): RequestOutcome {
  const { head, elapsedMs } = exchange;
  const answer = answerOf(exchange, redact);
  if (!head) return { method, elapsedMs, ...answer };
  const httpStatus = head.status;
  if (httpStatus === 429 && answer.kind !== 'result') {
    const failure = failed('throttled', describe(answer, httpStatus), { httpStatus });
    return { kind: 'failed', failure, method, httpStatus, elapsedMs };
  }
  const challenge = challengeOf(answer, head, method);
  if (!challenge) return { method, httpStatus, elapsedMs, ...answer };
  const parameters = Object.fromEntries(
    Object.entries(challenge.parameters).map(([name, value]) => [name, redact(value)]),
  );
  return { ...answer, method, httpStatus, elapsedMs, challenge: { ...challenge, parameters } };
}

/** The result of an outcome, if it has one that is an object. */
export function resultOf(outcome: RequestOutcome): JsonObject | undefined {
  return outcome.kind === 'result' && isObject(outcome.result) ? outcome.result : undefined;
}

/** The failure of an outcome that is known not to hold what was asked for. */
export function asFailure(outcome: RequestOutcome): ProbeFailure {
  if (outcome.kind === 'failed') return outcome.failure;
  const { httpStatus } = outcome;
  const rpcCode = outcome.kind === 'rpc_error' ? outcome.error.code : undefined;
  const codes = {
    ...(httpStatus !== undefined && { httpStatus }),
    ...(rpcCode !== undefined && { rpcCode }),
  };
  return failed(causeOf(outcome), describe(outcome, httpStatus), codes);
}

function answerOf({ reply, text }: MessageExchange, redact: (text: string) => string): ServerAnswer {
  if (!reply) return { kind: 'not_json_rpc', text: redact(text ?? '') };
  if (hasError(reply)) return { kind: 'rpc_error', error: rpcErrorOf(reply.error, redact) };
  return 'result' in reply ? { kind: 'result', result: reply.result } : { kind: 'missing_result' };
}

function rpcErrorOf(error: unknown, redact: (text: string) => string): RpcError {
  const { code, message, data }: JsonObject = isObject(error) ? error : { message: error };
  return {
    code: typeof code === 'number' && Number.isFinite(code) ? code : undefined,
    message: typeof message === 'string' ? redact(message) : '',
    ...(data !== undefined && { data }),
  };
}

function causeOf(outcome: RequestOutcome): FailureCause {
  const status = outcome.httpStatus ?? 200;
  if (outcome.challenge) return demandsPayment(outcome, status) ? 'payment_required' : 'auth_required';
  if (outcome.kind === 'rpc_error') {
    if (outcome.error.code === RPC_CODES.unsupportedVersion) return 'unsupported_version';
    if (outcome.error.code === 429 || SLOW_DOWN.test(errorTextOf(outcome))) return 'throttled';
    return status >= 500 ? 'server_error' : 'rpc_error';
  }
  // 501 is how a file server says that it takes no POST.
  if (status >= 500 && status !== 501) return 'server_error';
  return status >= 300 ? 'http_error' : 'invalid_reply';
}

function describe(answer: ServerAnswer, status: number | undefined): string {
  const words = wordsFor(answer);
  return status === undefined ? words : `HTTP ${status}: ${words}`;
}

function wordsFor(answer: ServerAnswer): string {
  switch (answer.kind) {
    case 'result':
      return answer.result === null ? 'the result is null' : 'the result is not what the method returns';
    case 'missing_result':
      return 'the reply has neither a result nor an error';
    case 'rpc_error':
      return `JSON-RPC error ${answer.error.code ?? 'without a code'}: ${errorTextOf(answer)}`;
    case 'not_json_rpc':
      if (isMarkup(answer)) return 'a web page, not JSON-RPC';
      return answer.text.trim() === ''
        ? 'no reply in the body'
        : errorTextOf(answer) || 'the body is not JSON-RPC';
    case 'failed':
      return answer.failure.detail;
  }
}
