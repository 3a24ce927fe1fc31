import { isObject, type JsonObject } from '../../../json/values.js';
import { messageOf } from '../../common/errors.js';
import { MEBIBYTE } from '../../common/units.js';
import { keepSource, RPC_CODES } from '../../mcp/index.js';
import { parseCappedJson } from '../../net/index.js';
import { MAX_BATCH_SIZE, MAX_MESSAGE_BYTES } from '../limits.js';
import { repeatsKey } from './wire-text.js';

/** Why a message is refused unread. `problem` quotes nothing of it, so it may go in the log. */
export interface Malformation {
  readonly code: number;
  readonly problem: string;
}

export type AgentInput =
  | { readonly kind: 'single'; readonly message: JsonObject }
  | { readonly kind: 'batch'; readonly values: readonly unknown[] }
  | ({ readonly kind: 'malformed'; readonly value?: unknown } & Malformation);

export const NOT_AN_OBJECT: Malformation = {
  code: RPC_CODES.invalidRequest,
  problem: 'a message must be an object',
};
export const TOO_LARGE: Malformation = {
  code: RPC_CODES.invalidRequest,
  problem: `the message is over the limit of ${MAX_MESSAGE_BYTES / MEBIBYTE} MiB`,
};

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Reads one HTTP body or one line from the agent. */
export function parseBody(bytes: Uint8Array): AgentInput {
  let text: string;
  let value: unknown;
  try {
    text = utf8.decode(bytes);
    value = parseCappedJson(text);
  } catch (error) {
    const problem = error instanceof TypeError ? 'the message is not UTF-8' : messageOf(error);
    return { kind: 'malformed', code: RPC_CODES.parseError, problem };
  }
  if (value === undefined)
    return { kind: 'malformed', code: RPC_CODES.parseError, problem: 'the message is not JSON' };
  if (repeatsKey(text, value)) return invalid('the message gives a key twice', value);
  if (Array.isArray(value)) return batchOf(value);
  if (!isObject(value)) return { kind: 'malformed', ...NOT_AN_OBJECT };
  keepSource(value, text);
  return { kind: 'single', message: value };
}

function batchOf(values: readonly unknown[]): AgentInput {
  if (values.length === 0 || values.length > MAX_BATCH_SIZE)
    return invalid(`a batch must hold 1 to ${MAX_BATCH_SIZE} messages`);
  const hasInitialize = values.some((value) => isObject(value) && value.method === 'initialize');
  return hasInitialize ? invalid('initialize cannot be part of a batch') : { kind: 'batch', values };
}

function invalid(problem: string, value?: unknown): AgentInput {
  return { kind: 'malformed', code: RPC_CODES.invalidRequest, problem, value };
}
