import { isObject } from '../../json/values.js';
import type { HttpHead } from '../net/index.js';
import { MAX_EXCERPT_LENGTH } from './limits.js';
import { RPC_CODES } from './protocol.js';
import type { Challenge, ServerAnswer } from './types.js';
import { parseWwwAuthenticate } from './www-authenticate.js';

const SECRET =
  '(?:api ?key|access key|token(?! (?:address|symbol|id|amount|count|limit))|bearer|jwt|credentials?|authori[sz]ation|authentication|auth|oauth)';
const WANTS_CREDENTIALS = new RegExp(
  [
    '\\bun(?:authori[sz]ed|authenticated)\\b',
    '\\bnot (?:authori[sz]ed|authenticated|logged in|signed in)\\b',
    '\\b(?:(?:log|sign) ?in (?:is )?required|insufficient scope|(?:please|must) (?:authenticate|(?:log|sign) ?in))\\b',
    `\\b(?:missing|invalid|expired|no|requires?|provide|bad|incorrect)(?: (?!unexpected|progress|page|pagination)\\w+){0,3} ${SECRET}\\b`,
    `(?<!(?:unexpected|progress|page|pagination) )\\b${SECRET}(?: \\w+){0,3} (?:required|missing|invalid|expired|needed|failed|not provided)\\b`,
  ].join('|'),
  'i',
);
const WANTS_PAYMENT = /\bpayment (?:is )?required\b|\bx402/i;
/** A 403 for who we are or where we come from, which no token would change. */
const NOT_ABOUT_CREDENTIALS =
  /\b(?:origin|host|firewall|waf|captcha|blocked|bots?|country|region|error code: 1\d{3})\b/i;
const ERROR_KEYS = [
  'error',
  'errors',
  'error_description',
  'message',
  'detail',
  'title',
  'code',
  'msg',
  'x402Version',
];
const MAX_ERROR_LENGTH = 500;

/** Whether the words of an error ask for credentials. */
export function demandsCredentials(text: string): boolean {
  const words = text.slice(0, MAX_ERROR_LENGTH).replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, ' ');
  return WANTS_CREDENTIALS.test(words);
}

export function demandsPayment(answer: ServerAnswer, status: number | undefined): boolean {
  const code = answer.kind === 'rpc_error' ? answer.error.code : undefined;
  return status === 402 || code === 402 || WANTS_PAYMENT.test(errorTextOf(answer));
}

/** The challenge in an answer, judged by its body before its status. */
export function challengeOf(answer: ServerAnswer, head: HttpHead, method: string): Challenge | undefined {
  if (!isRefusal(answer, head) || isAboutArguments(answer, head, method)) return undefined;
  const offered = parseWwwAuthenticate(head.headers['www-authenticate'] ?? '');
  const chosen = offered.find(({ scheme }) => scheme === 'bearer') ?? offered[0];
  return {
    httpStatus: head.status,
    method,
    scheme: chosen?.scheme ?? null,
    parameters: chosen?.parameters ?? {},
  };
}

/** What an answer says is wrong. A page or a long document is ignored, as it may only mention a sign-in. */
export function errorTextOf(answer: ServerAnswer): string {
  if (answer.kind === 'rpc_error') return answer.error.message.slice(0, MAX_ERROR_LENGTH);
  if (answer.kind !== 'not_json_rpc' || isMarkup(answer) || answer.text.length >= MAX_EXCERPT_LENGTH)
    return '';
  return (errorFields(answer.text) ?? answer.text).slice(0, MAX_ERROR_LENGTH);
}

export function isMarkup(answer: ServerAnswer): boolean {
  return answer.kind === 'not_json_rpc' && answer.text.trimStart().startsWith('<');
}

function isRefusal(answer: ServerAnswer, { status, headers }: HttpHead): boolean {
  if (answer.kind === 'result' && isObject(answer.result) && answer.result.isError !== true) return false;
  if (status === 401 || status === 402) return true;
  if (status === 429 || status >= 500) return false;
  if (headers['www-authenticate'] !== undefined && (status >= 400 || answer.kind === 'not_json_rpc'))
    return true;
  if (answer.kind === 'rpc_error' && answer.error.code === 401) return true;
  const errorText = errorTextOf(answer);
  if (demandsCredentials(errorText) || demandsPayment(answer, status)) return true;
  return status === 403 && !isMarkup(answer) && !NOT_ABOUT_CREDENTIALS.test(errorText);
}

/** A tool may well have a parameter named `token`, and say that it is missing. */
function isAboutArguments(answer: ServerAnswer, { status }: HttpHead, method: string): boolean {
  const isInvalidParams = answer.kind === 'rpc_error' && answer.error.code === RPC_CODES.invalidParams;
  return isInvalidParams && method === 'tools/call' && status <= 400;
}

function errorFields(text: string): string | undefined {
  if (!text.startsWith('{')) return undefined;
  try {
    const body: unknown = JSON.parse(text);
    if (!isObject(body)) return undefined;
    const present = ERROR_KEYS.filter((key) => key in body);
    return present
      .map((key) => (typeof body[key] === 'string' ? body[key] : `${key} ${JSON.stringify(body[key])}`))
      .join('; ');
  } catch {
    return undefined;
  }
}
