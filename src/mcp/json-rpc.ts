import { isObject, type JsonObject } from '../../json/values.js';
import { parseCappedJson } from '../net/index.js';

const sources = new WeakMap<JsonObject, string>();

/** Whether a value is a request or a notification. */
export function isCall(value: unknown): value is JsonObject & { readonly method: string } {
  return isObject(value) && typeof value.method === 'string' && !('result' in value || 'error' in value);
}

/** Whether a value is a reply, if a flawed one. An ordinary API's `{"error": …}` is not. */
export function isReply(value: unknown): value is JsonObject {
  if (!isObject(value) || isCall(value)) return false;
  return 'jsonrpc' in value || ('id' in value && ('result' in value || 'error' in value));
}

/** Whether a reply repeats an id, if perhaps as a string where a number was sent. */
export function repeatsId(reply: JsonObject, id: unknown): boolean {
  return isId(reply.id) && isId(id) && String(reply.id) === String(id);
}

/** A server that could not read a request answers without an id. */
export function lacksId(reply: JsonObject): boolean {
  return reply.id === undefined || reply.id === null;
}

export function isId(value: unknown): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}

/** The JSON-RPC messages in a text; none when it holds anything else. Throws past the caps on JSON. */
export function parseMessages(text: string): { messages: JsonObject[]; batched: boolean } {
  const value = parseCappedJson(text);
  const values: unknown[] = Array.isArray(value) ? value : [value];
  const messages = values.filter((item): item is JsonObject => isCall(item) || isReply(item));
  if (isObject(value)) keepSource(value, text);
  return { messages, batched: Array.isArray(value) };
}

export function hasError({ error }: JsonObject): boolean {
  return error !== undefined && error !== null;
}

/** Notes the text that a message was parsed from. A relay needs it: parsing rounds integers past 2^53. */
export function keepSource(message: JsonObject, text: string): void {
  sources.set(message, text);
}

/** A message as it was written, if that is known. */
export function jsonTextOf(message: JsonObject): string {
  return sources.get(message) ?? JSON.stringify(message);
}
