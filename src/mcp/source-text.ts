import type { JsonObject } from '../../json/values.js';

const sources = new WeakMap<JsonObject, string>();

/** Notes the text that a message was parsed from. A relay needs it: parsing rounds integers past 2^53. */
export function keepSource(message: JsonObject, text: string): void {
  sources.set(message, text);
}

/** A message as it was written, if that is known. */
export function jsonTextOf(message: JsonObject): string {
  return sources.get(message) ?? JSON.stringify(message);
}
