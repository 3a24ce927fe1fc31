import { isObject, type JsonObject } from '../../../json/values.js';
import { parseCappedJson } from '../../net/index.js';
import { isCall, isId, jsonTextOf } from '../json-rpc.js';
import type { SendOptions, TransportListener } from './transport.js';

const REPEATABLE =
  /^(?:server\/discover|initialize|ping|notifications\/initialized|(?:tools|prompts|resources|resources\/templates)\/list)$/;

/** A message ready for the wire, with what a transport must know to find its reply. */
export interface Outgoing {
  readonly body: string;
  /** Empty for text that is not a JSON object. */
  readonly message: JsonObject;
  readonly method: string;
  readonly raw: boolean;
  readonly awaitsReply: boolean;
  /** Sending it twice can do no harm. */
  readonly idempotent: boolean;
}

export function outgoing(content: JsonObject | string, options: SendOptions): Outgoing {
  const isText = typeof content === 'string';
  const message = isText ? readLeniently(content) : content;
  const method = typeof message.method === 'string' ? message.method : '';
  const raw = isText || options.raw === true;
  return {
    body: isText ? content : jsonTextOf(content),
    message,
    method,
    raw,
    awaitsReply: raw || (isCall(message) && isId(message.id)),
    idempotent: REPEATABLE.test(method) || (options.provoking === true && method !== 'tools/call'),
  };
}

export function withOverrides(
  headers: Record<string, string>,
  overrides: SendOptions['headers'],
): Record<string, string> {
  if (!overrides) return headers;
  const merged = { ...headers };
  for (const [name, value] of Object.entries(overrides)) {
    if (value === null) delete merged[name.toLowerCase()];
    else merged[name.toLowerCase()] = value;
  }
  return merged;
}

function readLeniently(text: string): JsonObject {
  try {
    const value = parseCappedJson(text);
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}

/** The listener for one exchange. The answer to a deliberately bad request records no deviation. */
export function listenerFor(listener: TransportListener, { provoking }: SendOptions): TransportListener {
  return provoking ? { onMessage: (message, during) => listener.onMessage(message, during) } : listener;
}
