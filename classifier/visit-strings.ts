import { childPointer } from '../json/values.js';

/** Where a string is. The pointer is spelt out only on demand, since nearly every string is clean. */
export interface ValueLocation {
  readonly parent: ValueLocation | undefined;
  readonly key: string;
  readonly value: unknown;
}

/** Calls `visit` with every string and every key, shallowest first. It does not recurse, so any depth is fine. */
export function visitStrings(root: unknown, visit: (text: string, place: ValueLocation) => void): void {
  const places: ValueLocation[] = [{ parent: undefined, key: '', value: root }];
  const seen = new Set<object>();
  for (const parent of places) {
    const { value } = parent;
    if (typeof value === 'string') visit(value, parent);
    if (typeof value !== 'object' || value === null || seen.has(value)) continue;
    seen.add(value);
    for (const key of Object.keys(value)) {
      const place = { parent, key, value: (value as Record<string, unknown>)[key] };
      visit(key, place);
      places.push(place);
    }
  }
}

export function pointerOf(place: ValueLocation): string {
  const keys: string[] = [];
  for (let at = place; at.parent; at = at.parent) keys.push(at.key);
  return keys.reduceRight((pointer, key) => childPointer(pointer, key), '');
}
