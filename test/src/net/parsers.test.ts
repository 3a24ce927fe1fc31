import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ByteQueue, MAX_JSON_DEPTH, parseCappedJson, parseRetryAfter } from '../../../src/net/index.js';

const NOW = Date.UTC(2026, 0, 2, 3, 4, 5);

it.each([
  [' 120 ', 120_000],
  ['0.5', 500],
  ['Fri, 02 Jan 2026 03:04:15 GMT', 10_000],
  ['Friday, 02-Jan-26 03:04:15 GMT', 10_000],
  ['Fri Jan  2 03:04:15 2026', 10_000],
  ['Thu, 01 Jan 2026 00:00:00 GMT', 0],
  ['-1', undefined],
  ['soon 5', undefined],
  [undefined, undefined],
])('reads Retry-After: %s', (header, waitMs) => expect(parseRetryAfter(header, NOW)).toBe(waitMs));

it('gives a finite wait or none for any Retry-After', () => {
  const header = fc.oneof(
    fc.string(),
    fc.double().map(String),
    fc.date().map((date) => date.toUTCString()),
  );
  fc.assert(
    fc.property(header, (text) => {
      const waitMs = parseRetryAfter(text, NOW) ?? 0;
      return Number.isFinite(waitMs) && waitMs >= 0;
    }),
  );
});

it('parses JSON as JSON.parse does', () => {
  fc.assert(fc.property(fc.json(), (text) => void expect(parseCappedJson(text)).toEqual(JSON.parse(text))));
  expect(parseCappedJson('{"cut":')).toBeUndefined();
});

it('counts depth exactly, whatever the strings hold', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'[]{}"\\a') }), (text) => {
      const nested = (depth) => `${`[${JSON.stringify(text)},`.repeat(depth)}0${']'.repeat(depth)}`;
      expect(parseCappedJson(nested(MAX_JSON_DEPTH))[0]).toBe(text);
      expect(() => parseCappedJson(nested(MAX_JSON_DEPTH + 1))).toThrow('deep');
    }),
  );
});

it('refuses JSON that would swell in memory', () => {
  expect(() => parseCappedJson(`[${'{},'.repeat(1e6)}0]`)).toThrow('arrays and objects');
});

it('gathers any chunks into their concatenation', () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array()), (chunks) => {
      const queue = new ByteQueue();
      for (const chunk of chunks) queue.push(Buffer.from(chunk));
      return queue.take().equals(Buffer.concat(chunks)) && queue.size === 0;
    }),
  );
});
