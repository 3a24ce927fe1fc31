import { escapeCiCommands } from './visible-text.js';

// Valid raw in JSON, yet able to drive or mislead a terminal.
const RAW_CONTROLS = /[\u007F-\u009F\u2028\u2029\u202A-\u202E\u2066-\u2069]/g;
// The proxy writes two lines a call, and nearly all are plain ASCII.
const MAY_NEED_ESCAPES = /[#\u007F-\uFFFF]/;

/** A value as one line of JSON that is safe to print; with `indent`, as many lines. */
export function jsonLine(value: unknown, indent?: number): string {
  const text = JSON.stringify(value, null, indent);
  return `${MAY_NEED_ESCAPES.test(text) ? escapeCiCommands(text.replace(RAW_CONTROLS, unicodeEscape)) : text}\n`;
}

/** A character as JSON's `\uXXXX`, or two of them for a surrogate pair. */
export function unicodeEscape(character: string): string {
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
