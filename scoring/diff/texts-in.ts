import { childPointer } from '../../json/values.js';

export interface FoundText {
  readonly text: string;
  readonly pointer: string;
  readonly isKey: boolean;
  /** The key that holds the value, or the list or object that it stands in. */
  readonly under: string;
}

/** Every string and key of a JSON value, in an order that does not depend on key order. It does not recurse. */
export function* textsIn(root: unknown): Generator<FoundText> {
  const queue = [{ value: root, pointer: '', under: '' }];
  for (const { value, pointer, under } of queue) {
    if (typeof value === 'string') yield { text: value, pointer, isKey: false, under };
    if (typeof value !== 'object' || value === null) continue;
    const isList = Array.isArray(value);
    const entries = Object.entries(value);
    if (!isList) entries.sort(([first], [second]) => (first < second ? -1 : 1));
    for (const [key, child] of entries) {
      const at = childPointer(pointer, key);
      if (!isList) yield { text: key, pointer: at, isKey: true, under };
      queue.push({ value: child, pointer: at, under: isList ? under : key });
    }
  }
}
