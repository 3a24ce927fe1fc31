import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describeProblems, validateValue } from '../../../../src/mcp/tool-call/index.js';

const DRAFT_4 = 'http://json-schema.org/draft-04/schema#';
const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';
const statusOf = (schema, value) => validateValue(schema, value).status;

describe('validateValue', () => {
  it.each([
    [{ required: ['a/b'] }, {}, '/a~1b is required'],
    [
      { properties: { 'é #': { type: ['string', 'null'] } } },
      { 'é #': 1 },
      '/é # must be string or null, not number',
    ],
    [{ additionalProperties: false }, { a: 1, b: 2 }, '/a is not allowed; /b is not allowed'],
    [{ items: { $ref: '#/$defs/n' }, $defs: { n: { minimum: 1.5 } } }, [2, 1], '/1 must be at least 1.5'],
    [{ exclusiveMaximum: 3 }, 3, 'the value must be less than 3'],
    [{ enum: ['a', 'b'] }, 'c', 'the value must be one of ["a","b"]'],
    [{ maxLength: 2 }, 'secret', 'the value must have a length of at most 2'],
    [{ maxProperties: 1 }, { a: 1, b: 2 }, 'the value must have 1 or fewer properties'],
    [{ dependentRequired: { a: ['b'] } }, { a: 1 }, '/b is required by another property that is present'],
    [
      { anyOf: [{ type: 'string' }, { required: ['a'] }] },
      {},
      'the value fits none of the alternatives (must be string, not object; /a is required)',
    ],
    [{}, undefined, 'the value is required'],
  ])('words the failure of %j', (schema, value, words) => {
    expect(describeProblems(validateValue(schema, value).problems)).toBe(words);
  });

  it.each([
    ['valid', { format: 'email' }, 'not an address'],
    ['invalid', { properties: { format: { type: 'string' } } }, { format: 1 }],
    ['valid', { const: { format: 'email' } }, { format: 'email' }],
    ['invalid', { prefixItems: [{ type: 'string' }] }, [1]],
    ['valid', { $schema: DRAFT_7, prefixItems: [{ type: 'string' }] }, [1]],
    ['invalid', { $ref: '#/definitions/a', definitions: { a: {} }, type: 'string' }, 1],
    ['valid', { $schema: DRAFT_7, $ref: '#/definitions/a', definitions: { a: {} }, type: 'string' }, 1],
    ['invalid', { $schema: DRAFT_4, minimum: 1, exclusiveMinimum: true }, 1],
    ['valid', { type: 'string', nullable: true }, null],
    ['invalid', { pattern: '^[\\w\\_]+\\-x$' }, 'a b'],
    ['invalid', { required: ['constructor'] }, {}],
    ['invalid', { required: ['a'], properties: { b: { $ref: 'other.json' } } }, {}],
    ['unchecked', { not: { $ref: 'other.json' } }, 1],
  ])('is %s for %j', (status, schema, value) => {
    expect(statusOf(schema, value)).toBe(status);
  });

  it.each([
    [undefined, /no schema/],
    [{ $schema: 'https://example.com/own' }, /dialect/],
    [{ $ref: 'https://example.com/a.json' }, /never fetched/],
    [{ type: 'str' }, /\/type is malformed/],
    [{ maximum: null }, /\/maximum is malformed/],
    [{ pattern: '(?P<a>x)' }, /regular expression/],
    [{ $ref: '#' }, /stopped/],
  ])('says why %j is unchecked', (schema, reason) => {
    expect(validateValue(schema, 1)).toEqual({ status: 'unchecked', reason: expect.stringMatching(reason) });
  });

  const WORDS = '^(\\w+\\s?)+$';
  const NOT_WORDS = `${'a'.repeat(49)}!`;

  it.each([
    [{ pattern: WORDS }, NOT_WORDS, 'the value does not match the pattern'],
    [
      { propertyNames: { pattern: WORDS } },
      { [NOT_WORDS]: 1 },
      'the value has a property name that is not allowed',
    ],
    [
      { patternProperties: { [WORDS]: {} }, additionalProperties: false },
      { 'a b': 1, [NOT_WORDS]: 1 },
      `/${NOT_WORDS} is not allowed`,
    ],
  ])('refuses a value that would make %j backtrack', (schema, value, words) => {
    expect(describeProblems(validateValue(schema, value, { timeLimitMs: 20_000 }).problems)).toBe(words);
    expect(RegExp).toBe(/a/.constructor);
  });

  it('applies a pattern that the linear engine cannot take', () => {
    expect(['aa', 'ab'].map((text) => statusOf({ pattern: '^(.)\\1$' }, text))).toEqual(['valid', 'invalid']);
  });

  it('stops a backtracking look-ahead and a $ref blow-up, and works afterwards', () => {
    const $defs = { d0: {} };
    for (let n = 1; n <= 60; n++) $defs[`d${n}`] = { allOf: Array(2).fill({ $ref: `#/$defs/d${n - 1}` }) };
    for (const schema of [{ pattern: '^(?=a)(a+)+$' }, { $ref: '#/$defs/d60', $defs }]) {
      expect(validateValue(schema, `${'a'.repeat(64)}!`, { timeLimitMs: 20 }).reason).toMatch(
        /longer than 20 ms/,
      );
    }
    expect(RegExp).toBe(/a/.constructor);
    expect(statusOf({ pattern: '^a+$' }, 'aa')).toBe('valid');
  });

  it('leaves the schema as it was', () => {
    const schema = { properties: { a: { $ref: '#/$defs/a' } }, $defs: { a: { format: 'uri' } } };
    expect(statusOf(schema, { a: 'x' })).toBe('valid');
    expect(Object.getOwnPropertyNames(schema.properties.a)).toEqual(['$ref']);
    expect(schema.$defs.a.format).toBe('uri');
  });

  it('never throws, and gives a problem whenever it says invalid', () => {
    const keyword = fc.constantFrom(
      'type',
      'required',
      'items',
      'not',
      '$ref',
      '$id',
      'enum',
      'oneOf',
      'properties',
    );
    fc.assert(
      fc.property(fc.dictionary(keyword, fc.jsonValue()), fc.jsonValue(), (schema, value) => {
        const { status, problems } = validateValue(schema, value);
        expect(problems?.length > 0).toBe(status === 'invalid');
      }),
    );
  });
});
