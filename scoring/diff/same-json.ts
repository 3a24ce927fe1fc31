import type { JsonObject } from '../../json/values.js';

/** Whether two JSON values are equal, whatever the order of their keys. It does not recurse or serialise. */
export function sameJson(first: unknown, second: unknown): boolean {
  const pending = [first, second];
  while (pending.length > 0) {
    const right = pending.pop();
    const left = pending.pop();
    if (left === right) continue;
    if (!isContainer(left) || !isContainer(right) || Array.isArray(left) !== Array.isArray(right))
      return false;
    const keys = Object.keys(left);
    if (keys.length !== Object.keys(right).length) return false;
    for (const key of keys) {
      if (!Object.hasOwn(right, key)) return false;
      if (left[key] !== right[key]) pending.push(left[key], right[key]);
    }
  }
  return true;
}

function isContainer(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null;
}
