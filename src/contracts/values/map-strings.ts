import { isObject } from '../../../json/values.js';
import type { JsonPath } from '../../common/files/line-finder.js';

/** A copy of plain data with each string replaced. Functions, dates and the like stay as they are. */
export function mapStrings(
  value: unknown,
  replace: (text: string, path: JsonPath) => unknown,
  path: JsonPath = [],
): unknown {
  if (typeof value === 'string') return replace(value, path);
  if (Array.isArray(value)) return value.map((item, index) => mapStrings(item, replace, [...path, index]));
  if (!isObject(value) || typeof value.toJSON === 'function') return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapStrings(item, replace, [...path, key])]),
  );
}
