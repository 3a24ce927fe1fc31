import { randomUUID } from 'node:crypto';
import { isObject, type JsonObject } from '../../../json/values.js';
import { modernVersionOf } from '../../mcp/index.js';

export const SUBSCRIPTION_KEY = 'io.modelcontextprotocol/subscriptionId';

const NOTHING: JsonObject = {};

export function paramsOf({ params }: JsonObject): JsonObject {
  return isObject(params) ? params : NOTHING;
}

export function metaOf(message: JsonObject): JsonObject {
  const { _meta } = paramsOf(message);
  return isObject(_meta) ? _meta : NOTHING;
}

export function isModern(message: JsonObject): boolean {
  return modernVersionOf(message) !== undefined;
}

export function isHandshake({ method }: JsonObject): boolean {
  return method === 'initialize' || method === 'server/discover';
}

/** An id or a token that no agent is using. */
export function freshId(): string {
  return randomUUID();
}
