import type { JsonObject } from '../../../json/values.js';
import { samplePattern } from './sample-pattern.js';

export const MAX_STRING_LENGTH = 10_000;

// Hosts and addresses are from the ranges reserved for documentation.
const FORMATS: ReadonlyMap<unknown, string> = new Map([
  ['byte', 'YQ=='],
  ['date', '2025-01-01'],
  ['date-time', '2025-01-01T00:00:00Z'],
  ['duration', 'P1D'],
  ['email', 'user@example.com'],
  ['hostname', 'example.com'],
  ['idn-email', 'user@example.com'],
  ['idn-hostname', 'example.com'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['iri', 'https://example.com/'],
  ['json-pointer', '/a'],
  ['time', '00:00:00Z'],
  ['uri', 'https://example.com/'],
  ['url', 'https://example.com/'],
  ['uuid', '00000000-0000-4000-8000-000000000000'],
]);

/** Strings that may fit the schemas, best first. An empty one comes last, since servers take it for none. */
export function sampleStrings(schemas: readonly JsonObject[]): string[] {
  const length = Math.min(Math.max(1, ...numbersAt(schemas, 'minLength')), MAX_STRING_LENGTH);
  const formatted = schemas.flatMap(({ format }) => FORMATS.get(format) ?? []);
  const patterned = schemas.flatMap(({ pattern }) =>
    typeof pattern === 'string' ? (samplePattern(pattern, length) ?? []) : [],
  );
  const padded = patterned.map((sample) => sample.padEnd(length, 'a'));
  const plain = ['a', 'b', 'c', '1', 'aA1!'].map((start) => start.padEnd(length, 'a'));
  return [...formatted, ...patterned, ...padded, ...plain, ''];
}

/** Numbers that may fit the schemas, best first. 1 comes before 0, since a limit of 0 returns nothing. */
export function sampleNumbers(schemas: readonly JsonObject[], integer: boolean): number[] {
  const low = Math.max(...numbersAt(schemas, 'minimum'), ...numbersAt(schemas, 'exclusiveMinimum'));
  const high = Math.min(...numbersAt(schemas, 'maximum'), ...numbersAt(schemas, 'exclusiveMaximum'));
  const step = numbersAt(schemas, 'multipleOf').find((divisor) => divisor > 0) ?? 1;
  const nearest = Math.ceil(Math.min(Math.max(1, low), high) / step);
  const multiples = [0, 1, -1, 2, -2, 3].map((offset) => Number(((nearest + offset) * step).toPrecision(15)));
  return [...multiples, (low + high) / 2, low, high].filter(
    (number) => Number.isFinite(number) && number >= low && number <= high && (!integer || number % 1 === 0),
  );
}

export function numbersAt(schemas: readonly JsonObject[], keyword: string): number[] {
  return schemas.map((schema) => schema[keyword]).filter((value) => typeof value === 'number');
}
