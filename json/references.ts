import { valueAt } from './values.js';

/** The JSON pointer in a local `$ref`; `undefined` for any other value. A stray `%` is kept as it is. */
export function referencePointer(reference: unknown): string | undefined {
  if (typeof reference !== 'string' || !reference.startsWith('#')) return undefined;
  return reference.slice(1).replace(/(?:%[\da-f]{2})+/gi, (escapes) => percentDecoded(escapes) ?? escapes);
}

/** The value that a local `$ref` points to, or `undefined`. Nothing is fetched. */
export function resolveReference(root: unknown, reference: unknown): unknown {
  const pointer = referencePointer(reference);
  return pointer === undefined ? undefined : valueAt(root, pointer);
}

/** `undefined` when the text has a broken escape, which makes a `$ref` invalid for a strict validator. */
export function percentDecoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}
