import { createHash } from 'node:crypto';
import { isObject, type JsonObject } from '../json/values.js';

/** No UTF-8 text holds this byte, so what follows it can never be taken for well-formed text. */
const ILL_FORMED_MARK = Uint8Array.of(0xff);

const TOOL_KEYS = bySnakeCase('inputSchema', 'outputSchema');
const NESTED_KEYS = {
  annotations: bySnakeCase('readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'),
  execution: bySnakeCase('taskSupport'),
  icons: bySnakeCase('mimeType'),
};

/** SHA-256 of the text's UTF-8, in hex. UTF-8 would turn each lone surrogate into U+FFFD, so those go as UTF-16. */
export function digestText(text: string): string {
  const hash = createHash('sha256');
  if (text.isWellFormed()) return hash.update(text).digest('hex');
  return hash.update(ILL_FORMED_MARK).update(text, 'utf16le').digest('hex');
}

/** The digest of a JSON value, whatever the order of its keys. */
export function digestJson(value: unknown): string {
  return digestText(canonicalJson(value));
}

/** The digest of a whole tool definition: annotations, `_meta` and unknown keys too. */
export function toolDigest(tool: unknown): string {
  return digestJson(withProtocolSpelling(tool));
}

/**
 * RFC 8785, extended to what a server can send and the RFC refuses: a lone surrogate is escaped, and a
 * number past the range of a double is `1e999`. It does not recurse, so any depth is safe.
 */
export function canonicalJson(root: unknown): string {
  let text = '';
  // Strings on the stack are finished text; arrays and objects are still to be opened.
  const pending = [pieceOf(root)];
  for (let piece = pending.pop(); piece !== undefined; piece = pending.pop()) {
    if (typeof piece === 'string') {
      text += piece;
    } else if (Array.isArray(piece)) {
      text += '[';
      pending.push(']');
      for (let index = piece.length - 1; index >= 0; index--) {
        pending.push(pieceOf(piece[index]), index > 0 ? ',' : '');
      }
    } else {
      const keys = Object.keys(piece).filter((key) => piece[key] !== undefined);
      text += '{';
      pending.push('}');
      keys.sort();
      for (let key = keys.pop(); key !== undefined; key = keys.pop()) {
        pending.push(pieceOf(piece[key]), `${keys.length > 0 ? ',' : ''}${JSON.stringify(key)}:`);
      }
    }
  }
  return text;
}

/**
 * The tool with the protocol's own keys in camelCase, as some SDKs save them in snake_case. Nothing inside a
 * schema or `_meta` is touched, and a key that is there in both spellings keeps both.
 */
export function withProtocolSpelling(tool: unknown): unknown {
  if (!isObject(tool)) return tool;
  let result = respell(tool, TOOL_KEYS);
  for (const [key, spellings] of Object.entries(NESTED_KEYS)) {
    const value = result[key];
    const respellItem = (item: unknown) => (isObject(item) ? respell(item, spellings) : item);
    const respelled = Array.isArray(value) ? value.map(respellItem) : respellItem(value);
    if (respelled !== value) result = { ...result, [key]: respelled };
  }
  return result;
}

function pieceOf(value: unknown): string | unknown[] | JsonObject {
  if (Array.isArray(value) || isObject(value)) return value;
  if (value === Number.POSITIVE_INFINITY) return '1e999';
  if (value === Number.NEGATIVE_INFINITY) return '-1e999';
  return JSON.stringify(value) ?? 'null';
}

function respell(object: JsonObject, spellings: ReadonlyMap<string, string>): JsonObject {
  const spell = (key: string) => {
    const camelCase = spellings.get(key);
    return camelCase === undefined || Object.hasOwn(object, camelCase) ? key : camelCase;
  };
  if (Object.keys(object).every((key) => spell(key) === key)) return object;
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [spell(key), value]));
}

function bySnakeCase(...keys: string[]): ReadonlyMap<string, string> {
  return new Map(keys.map((key) => [key.replace(/[A-Z]/g, '_$&').toLowerCase(), key]));
}
