import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isPlainSchema, PLAIN_KEYWORDS } from '../../scoring/tools/is-plain-schema.js';
import { validatorFor } from '../../scoring/tools/schema-defect.js';
import { readTool } from '../support/observations.js';

const LEAVES = [
  ...['string', 'text', true, null, 0, 1, -1, 0.5, Number.POSITIVE_INFINITY],
  ...[[], ['a'], ['a', 'a'], ['string', 'null'], ['null', 'null'], [1], [0, -0], [{}], [{}, {}], [[]]],
  ...[{}, { type: 'string' }, { type: 'text' }, { a: {} }, { a: 1 }, { a: { type: 'text' } }],
];
const single = [...PLAIN_KEYWORDS.keys()].flatMap((key) => LEAVES.map((value) => ({ [key]: value })));
const nested = fc
  .tuple(fc.constantFrom(...single), fc.constantFrom(...PLAIN_KEYWORDS.keys()), fc.nat(2))
  .map(([inner, key, shape]) => ({ [key]: [inner, [inner], { a: inner }][shape] }));

it.each(['draft-07', '2019-09', '2020-12'])('a plain schema is valid in %s', (dialect) => {
  const plain = [...single, ...fc.sample(nested, 3000)].filter(isPlainSchema);
  expect(plain.length).toBeGreaterThan(300);
  expect(plain.filter((schema) => !validatorFor(dialect)(schema))).toEqual([]);
});

it('an ordinary schema is plain, and one with a reference is not', () => {
  expect(isPlainSchema(readTool().inputSchema)).toBe(true);
  expect(isPlainSchema({ properties: { a: { $ref: '#' } } })).toBe(false);
});
