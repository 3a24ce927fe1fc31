import { applyEdits, modify } from 'jsonc-parser';
import type { JsonObject } from '../../../json/values.js';
import { jsonTextOf, keepSource } from '../../mcp/index.js';
import { endOfString } from '../../net/index.js';

/** A message on one line: as it was written, unless another parser could read that differently. */
export function wireText(message: JsonObject): string {
  const text = jsonTextOf(message);
  return repeatsKey(text, message)
    ? JSON.stringify(message)
    : text.replaceAll('\n', ' ').replaceAll('\r', ' ');
}

/** A copy with one value set, or removed by `undefined`. The rest of its text stays as it was written. */
export function withValue(message: JsonObject, path: readonly string[], value: unknown): JsonObject {
  const before = wireText(message);
  const text = applyEdits(before, modify(before, [...path], value, {}));
  const edited: JsonObject = JSON.parse(text);
  keepSource(edited, text);
  return edited;
}

/** Whether JSON text gives a key twice in one object. Parsers differ on which of the two counts. */
export function repeatsKey(text: string, parsed: unknown): boolean {
  return keysWritten(text) !== keysHeld(parsed);
}

function keysWritten(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index++) {
    if (text[index] === '"') index = endOfString(text, index);
    else if (text[index] === ':') count++;
  }
  return count;
}

function keysHeld(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const children: unknown[] = Object.values(value);
  return children.reduce(
    (sum: number, child) => sum + keysHeld(child),
    Array.isArray(value) ? 0 : children.length,
  );
}
