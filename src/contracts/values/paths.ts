import { isObject } from '../../../json/values.js';

export const WHOLE = '$';
const EVERY = '[]';
const STEP = /\["((?:[^"\\]|\\.)*)"\]|\[(\d+)\]|(\[\*?\])|([^.[]+|\[)/g;

/** The values at a path, or why it leads nowhere. */
export type Found = { readonly values: readonly unknown[] } | { readonly missing: string };

/**
 * Follows `a.b`, `items[0].id`, `items[].id` (every item), `["a.b"]` or `$` (the whole). An empty list has no
 * items to show that they have a key, so `[]` finds nothing in one.
 */
export function find(root: unknown, path: string): Found {
  if (path !== WHOLE && isObject(root) && Object.hasOwn(root, path)) return { values: [root[path]] };
  let values: readonly unknown[] = [root];
  for (const [, quoted, index, every, plain] of path.replace(/^\$(?=$|[.[])/, '').matchAll(STEP)) {
    const key = quoted?.replace(/\\(.)/g, '$1') ?? index ?? plain ?? '';
    if (!values.every((value) => (every ? Array.isArray(value) : has(value, key)))) {
      return { missing: `${path} is missing` };
    }
    values = every ? values.flat() : values.map((value) => Reflect.get(Object(value), key));
    if (values.length === 0) return { missing: `${path} cannot be checked, since the list is empty` };
  }
  return root === undefined ? { missing: `${path} is missing` } : { values };
}

/** The one value at a path, or the list of them where the path has `[]`. */
export function valueAtPath(root: unknown, path: string): unknown {
  const found = find(root, path);
  if ('missing' in found) return undefined;
  return /\[\*?\]/.test(path) ? found.values : found.values[0];
}

export function keyPath(parent: string, key: string): string {
  const prefix = parent === WHOLE ? '' : parent;
  if (key === '' || key === WHOLE || /[.[\]]/.test(key))
    return `${prefix}["${key.replace(/["\\]/g, '\\$&')}"]`;
  return prefix === '' ? key : `${prefix}.${key}`;
}

export function itemsPath(parent: string): string {
  return parent === WHOLE ? EVERY : parent + EVERY;
}

function has(value: unknown, key: string): boolean {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key);
}
