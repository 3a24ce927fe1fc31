import { isObject, type JsonObject } from '../../../json/values.js';
import { modernVersionOf, RPC_CODES, routingHeaders } from '../../mcp/index.js';
import { paramsOf } from '../messages/fields.js';
import type { Malformation } from '../messages/parse-body.js';
import type { AgentHeaders } from '../upstream/upstream.js';

const ENVELOPE_KEYS = new Set(['jsonrpc', 'id', 'method', 'params', 'result', 'error']);
const CALL_KEYS = new Set(['name', 'arguments']);
const GUARDED_METHODS = new Set([
  'tools/call',
  'tools/list',
  'prompts/list',
  'initialize',
  'server/discover',
]);
const DECIMAL = /^-?\d+\.\d+$/;
const ENCODED = /^=\?base64\?(.*)\?=$/;

/** Why a message of the agent must not be forwarded; `undefined` if it may be. */
export function malformationOf(message: JsonObject, headers: AgentHeaders): Malformation | undefined {
  return (
    under(RPC_CODES.invalidRequest, envelopeProblem(message)) ??
    under(
      RPC_CODES.invalidParams,
      message.method === 'tools/call' ? callProblem(paramsOf(message)) : undefined,
    ) ??
    under(RPC_CODES.headerMismatch, headerProblem(message, headers))
  );
}

function under(code: number, problem: string | undefined): Malformation | undefined {
  return problem === undefined ? undefined : { code, problem };
}

function envelopeProblem(message: JsonObject): string | undefined {
  const { jsonrpc, id, method, params } = message;
  if (jsonrpc !== '2.0') return '"jsonrpc" must be "2.0"';
  if (hasLookalikeKey(message, ENVELOPE_KEYS))
    return 'a key of the message differs from JSON-RPC’s only in case';
  if (method === undefined) {
    return 'result' in message === 'error' in message
      ? 'a message needs a "method", a "result" or an "error"'
      : undefined;
  }
  if (typeof method !== 'string' || method === '') return '"method" must be a name';
  if (isLookalike(method, GUARDED_METHODS))
    return '"method" differs from one of MCP’s only in case or spaces';
  if ('result' in message || 'error' in message) return 'a request cannot hold a "result" or an "error"';
  if (params != null && !isObject(params)) return '"params" must be an object';
  if (id === undefined) return method.startsWith('notifications/') ? undefined : 'a request needs an "id"';
  return typeof id === 'string' || Number.isInteger(id) ? undefined : '"id" must be a string or an integer';
}

function callProblem(params: JsonObject): string | undefined {
  if (typeof params.name !== 'string' || params.name === '') return '"params.name" must name a tool';
  if (hasLookalikeKey(params, CALL_KEYS))
    return 'a key of "params" differs from "name" or "arguments" only in case';
  return params.arguments == null || isObject(params.arguments)
    ? undefined
    : '"params.arguments" must be an object';
}

/** A gateway behind the proxy may route by these headers, and never read the body that the guard judged. */
function headerProblem(message: JsonObject, headers: AgentHeaders): string | undefined {
  const problem = disagreement(routingHeaders(message), headers);
  if (problem) return problem;
  const [given, wanted] = [headers['mcp-protocol-version'], modernVersionOf(message)];
  return given && wanted && given !== wanted
    ? 'the mcp-protocol-version header disagrees with the body'
    : undefined;
}

/** Names the first of the agent's headers that says something other than the body. */
export function disagreement(fromBody: AgentHeaders, headers: AgentHeaders): string | undefined {
  for (const [name, wanted] of Object.entries(fromBody)) {
    const given = headers[name];
    if (given === undefined || decoded(given) === decoded(wanted)) continue;
    // Languages write the same number differently.
    if (DECIMAL.test(given) && String(Number(given)) === wanted) continue;
    return `the ${name} header disagrees with the body`;
  }
  return undefined;
}

function decoded(value: string): string {
  const base64 = ENCODED.exec(value)?.[1];
  return base64 === undefined ? value : Buffer.from(base64, 'base64').toString();
}

/** Go's JSON decoder, for one, matches keys in any case, and would read `Name` in place of `name`. */
function hasLookalikeKey(object: JsonObject, keys: ReadonlySet<string>): boolean {
  return Object.keys(object).some((key) => isLookalike(key, keys));
}

function isLookalike(word: string, words: ReadonlySet<string>): boolean {
  // Through upper case, so that the long s folds to s.
  return !words.has(word) && words.has(word.trim().toUpperCase().toLowerCase());
}
