import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isAtLeast, worstLevel } from '../../../scoring/diff/index.js';
import { schemaEdits } from '../../../scoring/diff/schema/schema-edits.js';

const [string, number, integer, nothing] = ['string', 'number', 'integer', 'null'].map((type) => ({ type }));
const object = (properties, extra = {}) => ({ type: 'object', properties, ...extra });
const list = (items, extra = {}) => ({ type: 'array', items, ...extra });
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const tagged = (tag, extra = {}) => object({ kind: { const: tag }, ...extra }, { required: ['kind'] });

/** The schema as a parameter that lies below an object and a list. */
const buried = (schema) => object({ outer: list(object({ inner: schema })) });
const levelOf = (before, after, side = 'input') => worstLevel(schemaEdits(before, after, side));

const EQUIVALENT = [
  ['order of enum', { enum: ['a', 'b'] }, { enum: ['b', 'a'] }],
  ['order of required', object({}, { required: ['a', 'b'] }), object({}, { required: ['b', 'a'] })],
  ['order of alternatives', { anyOf: [tagged('a'), tagged('b')] }, { anyOf: [tagged('b'), tagged('a')] }],
  [
    'type array and anyOf',
    { type: ['string', 'null'], maxLength: 5 },
    { anyOf: [nothing, { ...string, maxLength: 5 }] },
  ],
  ['nullable', { ...string, nullable: true }, { type: ['null', 'string'] }],
  ['const and enum', { const: 'a' }, { ...string, enum: ['a'] }],
  ['enum and oneOf', { enum: ['a', 'b'] }, { oneOf: [{ const: 'b' }, { const: 'a' }] }],
  ['both booleans', { enum: [true, false] }, { type: 'boolean' }],
  ['oneOf of distinct types', { oneOf: [string, number] }, { anyOf: [string, number] }],
  ['oneOf of tagged objects', { oneOf: [tagged('a'), tagged('b')] }, { anyOf: [tagged('a'), tagged('b')] }],
  ['allOf', { allOf: [object({ a: string }), object({ b: number })] }, object({ a: string, b: number })],
  ['exclusive bound on integers', { ...integer, exclusiveMinimum: 0 }, { ...integer, minimum: 1 }],
  ['draft 4 bound', { ...number, maximum: 1, exclusiveMaximum: true }, { ...number, exclusiveMaximum: 1 }],
  ['tuples', list([string], { additionalItems: false }), list(false, { prefixItems: [string] })],
  ['idle object keywords', { type: 'object' }, object({}, { required: [], additionalProperties: true })],
  ['idle array keywords', { type: 'array' }, list({}, { minItems: 0, uniqueItems: false })],
  ["zod's optional", { anyOf: [{ not: {} }, string] }, string],
  ['true and {}', true, {}],
];

/** The second takes less than the first. */
const NARROWER = [
  ['a type dropped', { type: ['string', 'null'] }, string],
  ['number to integer', number, integer],
  ['a type stated', {}, string],
  ['a value dropped', { enum: ['a', 'b'] }, { enum: ['a'] }],
  ['values listed', string, { ...string, enum: ['a'] }],
  ['a maximum, in digits alone', { ...number, maximum: 100 }, { ...number, maximum: 10 }],
  ['a bound made exclusive', { ...number, minimum: 0 }, { ...number, exclusiveMinimum: 0 }],
  ['a bound that cuts a listed value', { enum: [1, 9] }, { enum: [1, 9], maximum: 5 }],
  ['a length', string, { ...string, minLength: 1 }],
  ['a pattern', string, { ...string, pattern: '^a' }],
  ['a format', string, { ...string, format: 'date' }],
  ['a coarser multiple', { ...number, multipleOf: 2 }, { ...number, multipleOf: 4 }],
  ['unique items', list(string), list(string, { uniqueItems: true })],
  ['contains', list({}), list({}, { contains: {} })],
  ['a tuple position', list([string, {}]), list([string, number])],
  ['now required', object({ a: string }), object({ a: string }, { required: ['a'] })],
  ['map values', object({}, { additionalProperties: number }), object({}, { additionalProperties: integer })],
  ['property names', object({}), object({}, { propertyNames: { maxLength: 3 } })],
  ['a dependency', object({}), object({}, { dependentRequired: { a: ['b'] } })],
  ['more under not', { ...string, not: { enum: ['a'] } }, { ...string, not: { enum: ['a', 'b'] } }],
  ['a condition', object({}), object({}, { if: { required: ['a'] }, else: { required: ['b'] } })],
  ['overlapping oneOf', { anyOf: [number, integer] }, { oneOf: [number, integer] }],
  ['an alternative dropped', { anyOf: [tagged('a'), tagged('b')] }, { anyOf: [tagged('a')] }],
  [
    'one alternative only',
    { anyOf: [tagged('a', { n: number }), tagged('b', { n: number })] },
    { anyOf: [tagged('a', { n: number }), tagged('b', { n: integer })] },
  ],
];

describe('equivalent spellings', () => {
  it.each(EQUIVALENT)('%s', (_name, first, second) => {
    expect(schemaEdits(buried(first), buried(second), 'input')).toEqual([]);
    expect(schemaEdits(buried(second), buried(first), 'output')).toEqual([]);
  });

  it('$ref against inlined, under any name or dialect', () => {
    const place = object({ town: { ...string, description: 'A town.' } });
    const inlined = object(
      { from: place, to: place },
      { $schema: 'http://json-schema.org/draft-07/schema#' },
    );
    const shared = object({ from: ref('Place'), to: { allOf: [ref('Place')] } }, { $defs: { Place: place } });
    const sibling = object({ from: place, to: { $ref: '#/properties/from' } });
    expect([levelOf(inlined, shared), levelOf(shared, sibling)]).toEqual(['none', 'none']);
  });
});

describe('narrowing and widening', () => {
  it.each(NARROWER)('%s', (_name, wide, narrow) => {
    const levels = (side) => [
      levelOf(buried(wide), buried(narrow), side),
      levelOf(buried(narrow), buried(wide), side),
    ];
    expect(levels('input')).toEqual(['breaking', 'notable']);
    expect(levels('output')).toEqual(['notable', 'breaking']);
  });

  it.each([
    ['a type replaced', string, number, 'breaking', 'breaking'],
    ['a pattern replaced', { pattern: '^a{1}' }, { pattern: '^a{2}' }, 'breaking', 'breaking'],
    ['a property removed', object({ a: string }), object({}), 'breaking', 'breaking'],
    ['an optional property added', object({}), object({ a: string }), 'notable', 'notable'],
    [
      'a required property added',
      object({}),
      object({ a: string }, { required: ['a'] }),
      'breaking',
      'notable',
    ],
    ['an object closed', object({}), object({}, { additionalProperties: false }), 'breaking', 'notable'],
    ['an object opened', object({}, { additionalProperties: false }), object({}), 'notable', 'notable'],
    [
      'a list opened to values that all fit',
      { enum: ['a'] },
      { ...string, maxLength: 9 },
      'notable',
      'breaking',
    ],
    ['a default, in digits alone', { default: 10 }, { default: 20 }, 'notable', 'notable'],
    ['an unknown keyword', string, { ...string, 'x-mcp-header': 'Region' }, 'notable', 'notable'],
    ['a malformed keyword', { type: 'str' }, { type: 'int' }, 'notable', 'notable'],
    ['a description', { description: 'One.' }, { description: 'Two.' }, 'cosmetic', 'cosmetic'],
    [
      'words that validation ignores',
      number,
      { ...number, pattern: 'call me first' },
      'cosmetic',
      'cosmetic',
    ],
    ['a remote reference', { $ref: 'a.json' }, { $ref: 'b.json' }, 'breaking', 'breaking'],
  ])('%s', (_name, before, after, input, output) => {
    expect(['input', 'output'].map((side) => levelOf(buried(before), buried(after), side))).toEqual([
      input,
      output,
    ]);
  });

  it('names the parameter, and points into the definition that changed', () => {
    const schema = (maximum) => ({ ...buried(ref('Size')), $defs: { Size: { ...number, maximum } } });
    expect(schemaEdits(schema(100), schema(10), 'input')).toEqual([
      {
        kind: 'bound_tightened',
        level: 'breaking',
        pointer: '/inputSchema/$defs/Size/maximum',
        message: 'The maximum of "outer[].inner" went from 100 to 10.',
        before: 100,
        after: 10,
      },
    ]);
  });

  it('sees parameters that are named like keywords or built-ins', () => {
    for (const name of ['__proto__', 'constructor', 'description', 'type']) {
      expect(levelOf(object({ [name]: string }), object({ [name]: number }))).toBe('breaking');
    }
  });

  it('sees descriptions that trade places between alternatives', () => {
    const choice = (a, b) =>
      buried({
        oneOf: [
          { const: 1, title: a },
          { const: 2, title: b },
        ],
      });
    expect(levelOf(choice('Keep', 'Drop'), choice('Drop', 'Keep'))).toBe('cosmetic');
  });

  it('sees a change behind a reference that it cannot follow', () => {
    const anchored = (type) => object({ a: { $ref: '#size' } }, { $defs: { S: { $anchor: 'size', type } } });
    expect(levelOf(anchored('number'), anchored('integer'))).toBe('breaking');
  });
});

describe('recursive and hostile schemas', () => {
  const tree = (name, leaf) =>
    object({ root: ref(name) }, { $defs: { [name]: object({ leaf, children: list(ref(name)) }) } });

  it('compares a recursive type, and reports its change once', () => {
    expect(levelOf(tree('A', string), tree('B', string))).toBe('none');
    expect(schemaEdits(tree('A', string), tree('B', number), 'input')).toMatchObject([
      { kind: 'type_changed' },
    ]);
  });

  it('compares references that double at each level without unfolding them', () => {
    const doubling = (leaf) => {
      const levels = Array.from({ length: 40 }, (_, n) => [
        `d${n}`,
        object({ a: ref(`d${n + 1}`), b: ref(`d${n + 1}`) }),
      ]);
      return object({ top: ref('d0') }, { $defs: { ...Object.fromEntries(levels), d40: leaf } });
    };
    expect(schemaEdits(doubling(integer), doubling(number), 'input')).toMatchObject([{ level: 'notable' }]);
  });

  it('pairs the members of a large union by their tags', () => {
    const union = (v) => buried({ oneOf: Array.from({ length: 100 }, (_, n) => tagged(`t${n}`, { v })) });
    const kinds = schemaEdits(union(integer), union(number), 'input').map(({ kind }) => kind);
    expect(kinds).toEqual(Array(100).fill('type_changed'));
  });

  it('compares long lists of values', () => {
    const choices = (count) =>
      buried({ oneOf: Array.from({ length: count }, (_, n) => ({ const: `v${n}` })) });
    expect(schemaEdits(choices(500), choices(501), 'input')).toMatchObject([{ kind: 'values_added' }]);
  });

  it.each([
    ['combinations', (leaf) => ({ allOf: Array.from({ length: 40 }, () => ({ anyOf: [{ ...leaf }, {}] })) })],
    [
      'copies of a long text',
      (leaf) => ({
        title: 'a'.repeat(100_000),
        anyOf: Array.from({ length: 300 }, (_, n) => ({ ...leaf, default: n })),
      }),
    ],
    ['levels', (leaf) => Array.from({ length: 3000 }).reduce((inner) => list(inner), leaf)],
  ])('gives up on too many %s, and does not call the change harmless', (_name, build) => {
    expect(schemaEdits(buried(build(string)), buried(build(number)), 'input')).toMatchObject([
      { kind: 'schema_not_compared', level: 'breaking' },
    ]);
  });
});

describe('against a validator', () => {
  const SAMPLES = [null, true, false, 0, 1, 1.5, 2, 3, '', 'a', 'ab', [], [1], ['a', 'a'], {}];
  const values = [...SAMPLES, ...SAMPLES.map((a) => ({ a })), { z: 1 }];
  const small = fc.integer({ min: 0, max: 2 });
  const types = ['string', 'number', 'integer', 'boolean', 'null', 'array', 'object'];
  const keywords = (inner) =>
    fc.oneof(
      fc.record({ type: fc.subarray(types, { minLength: 1 }) }),
      fc.record({ enum: fc.subarray([null, true, false, 1, 1.5, 'a', 'ab'], { minLength: 1 }) }),
      ...['minimum', 'exclusiveMaximum', 'maxLength', 'minItems'].map((key) => fc.record({ [key]: small })),
      fc.constantFrom({ required: ['a'] }, { additionalProperties: false }, { uniqueItems: true }, {}),
      ...(inner ? ['anyOf', 'allOf'].map((key) => fc.record({ [key]: fc.tuple(inner, inner) })) : []),
      ...(inner ? ['items', 'not', 'contains'].map((key) => fc.record({ [key]: inner })) : []),
      ...(inner ? [fc.record({ properties: fc.record({ a: inner }) })] : []),
    );
  const schemas = (inner) =>
    fc.array(keywords(inner), { maxLength: 3 }).map((parts) => Object.assign({}, ...parts));
  const inner = schemas(undefined);

  it('never hides a change of validity, and calls each loss of one breaking', () => {
    fc.assert(
      fc.property(schemas(inner), keywords(inner), fc.boolean(), (base, edit, undo) => {
        const pair = [base, { ...base, ...edit }].map((schema) => object({ x: structuredClone(schema) }));
        const [before, after] = undo ? pair.toReversed() : pair;
        const edits = schemaEdits(before, after, 'input');
        const [was, is] = [before, after].map((schema) => {
          const validator = new Validator(structuredClone(schema), '2020-12');
          return values.map((x) => validator.validate({ x }).valid);
        });
        // An optional parameter is graded as an addition, though it types a name that was free.
        const isAddition = edits.some(({ kind }) => kind === 'parameter_added');
        if (was.some((valid, n) => valid && !is[n]) && !isAddition)
          expect(worstLevel(edits)).toBe('breaking');
        if (was.some((valid, n) => valid !== is[n]))
          expect(isAtLeast(worstLevel(edits), 'notable')).toBe(true);
      }),
      { numRuns: 150 },
    );
  });

  it('finds nothing between a definition and its inlined copy', () => {
    fc.assert(
      fc.property(schemas(inner), (schema) => {
        const referring = { ...buried(ref('S')), $defs: { S: schema } };
        expect(schemaEdits(referring, buried(structuredClone(schema)), 'input')).toEqual([]);
      }),
      { numRuns: 40 },
    );
  });
});
