import { isObject, type JsonObject } from '../../json/values.js';
import { HEADER_TOKEN } from '../../scoring/replies/header-fault.js';

const PLAIN_VALUE = /^[\x21-\x7e](?:[\x20-\x7e]*[\x21-\x7e])?$/;
const NAME_KEYS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
]);

/** The headers in which the stateless revision repeats a message's method and name. */
export function routingHeaders({ method, params }: JsonObject): Record<string, string> {
  if (typeof method !== 'string') return {};
  const key = NAME_KEYS.get(method);
  const name = key && isObject(params) ? params[key] : undefined;
  return {
    'mcp-method': encodeValue(method),
    ...(typeof name === 'string' && { 'mcp-name': encodeValue(name) }),
  };
}

/** The `Mcp-Param-*` headers for the arguments that an input schema marks with `x-mcp-header`. */
export function paramHeaders(schema: unknown, args: unknown): Record<string, string> {
  const headers: Record<string, string> = {};
  if (!isObject(schema) || !isObject(schema.properties) || !isObject(args)) return headers;
  for (const [key, value] of Object.entries(args)) {
    const property = schema.properties[key];
    const name = isObject(property) ? property['x-mcp-header'] : undefined;
    if (typeof value === 'object') Object.assign(headers, paramHeaders(property, value));
    else if (value !== undefined && typeof name === 'string' && HEADER_TOKEN.test(name)) {
      headers[`mcp-param-${name.toLowerCase()}`] = encodeValue(String(value));
    }
  }
  return headers;
}

function encodeValue(value: string): string {
  const looksEncoded = value.startsWith('=?base64?') && value.endsWith('?=');
  return PLAIN_VALUE.test(value) && !looksEncoded
    ? value
    : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}
