import { tryParseJson } from '../../../json/values.js';
import { MAX_JSON_CONTAINERS, MAX_JSON_DEPTH } from '../limits.js';
import { netError } from '../net-error.js';

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

/** Parses a stranger's JSON; `undefined` when it is not JSON. Throws `too_deep` or `too_large`. */
export function parseCappedJson(text: string): unknown {
  // Measured before parsing, since the parse itself is what would take the memory.
  if (text.length > MAX_JSON_DEPTH && /^\s*[[{]/.test(text)) assertWithinCaps(text);
  return tryParseJson(text);
}

function assertWithinCaps(text: string): void {
  let depth = 0;
  let containers = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === QUOTE) index = endOfString(text, index);
    else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) depth--;
    else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
      if (++depth > MAX_JSON_DEPTH)
        throw netError('too_deep', `JSON nested more than ${MAX_JSON_DEPTH} deep`);
      if (++containers > MAX_JSON_CONTAINERS) {
        throw netError('too_large', `JSON with more than ${MAX_JSON_CONTAINERS} arrays and objects`);
      }
    }
  }
}

/** The index of the quote that closes the JSON string opened at `start`. */
export function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(end - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}
