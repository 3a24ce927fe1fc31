import { applyEdits, modify } from 'jsonc-parser';
import type { JsonObject } from '../../../json/values.js';
import { jsonTextOf, keepSource } from '../../mcp/index.js';
import { repeatsKey } from './repeats-key.js';

/** A message on one line: as it was written, unless another parser could read that differently. */
export function wireText(message: JsonObject): string {
  const text = jsonTextOf(message);
  return repeatsKey(text, message) ? JSON.stringify(message) : text.replace(/[\r\n]/g, ' ');
}

/** A copy with one value set, or removed by `undefined`. The rest of its text stays as it was written. */
export function withValue(message: JsonObject, path: readonly string[], value: unknown): JsonObject {
  const before = wireText(message);
  const text = applyEdits(before, modify(before, [...path], value, {}));
  const edited: JsonObject = JSON.parse(text);
  keepSource(edited, text);
  return edited;
}
