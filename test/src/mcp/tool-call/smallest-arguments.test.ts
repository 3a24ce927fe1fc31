import { describe, expect, it } from 'vitest';
import { smallestArguments } from '../../../../src/mcp/tool-call/index.js';
import { hasCorpus, readCorpusLines } from '../../../support/corpus.js';

const requiring = (schema) => ({
  type: 'object',
  required: ['a'],
  properties: { a: schema, b: { default: 1 } },
});

describe('smallestArguments', () => {
  it.each([
    [{ type: 'string' }, 'a'],
    [{ type: 'string', minLength: 3 }, 'aaa'],
    [{ type: 'string', format: 'date' }, '2025-01-01'],
    [{ type: 'string', pattern: '^0x[0-9a-f]{4}$' }, '0xaaaa'],
    [{ type: 'string', pattern: '^(?:[A-Z]{2}|x)-\\d+(\\.\\d)?$', minLength: 6 }, 'AA-111'],
    [{ type: 'string', examples: ['Oslo'] }, 'Oslo'],
    [{ type: 'string', default: 7 }, 'a'],
    [{ enum: ['x', 'y'], default: 'y' }, 'y'],
    [{ enum: ['x', 'y'], not: { const: 'x' } }, 'y'],
    [{ const: null }, null],
    [{ type: 'integer', exclusiveMinimum: 10, multipleOf: 5 }, 15],
    [{ type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 }, 0.5],
    [{ type: 'integer', maximum: -3 }, -3],
    [{ anyOf: [{ type: 'null' }, { type: 'boolean' }] }, false],
    [{ type: 'array', items: { type: 'string' } }, []],
    [{ type: 'array', minItems: 2, uniqueItems: true, items: { enum: [1, 2, 3] } }, [1, 2]],
    [{ type: 'array', minItems: 2, prefixItems: [{ const: 'x' }], items: { type: 'integer' } }, ['x', 1]],
    [{ allOf: [{ required: ['x'] }, { properties: { x: { type: 'integer' } } }] }, { x: 1 }],
    [{ oneOf: [{ required: ['x'] }, { required: ['y'] }] }, { x: 'a' }],
    [
      { required: ['x'], dependentRequired: { x: ['y'] } },
      { x: 'a', y: 'a' },
    ],
    [{ type: 'object', if: { required: ['x'] }, else: { required: ['y'] } }, { y: 'a' }],
    [{ type: 'object', minProperties: 1, additionalProperties: { type: 'integer' } }, { a: 1 }],
  ])('satisfies %j', (schema, value) => {
    expect(smallestArguments(requiring(schema))).toEqual({ status: 'built', arguments: { a: value } });
  });

  it('follows a $ref, and ends a recursive type', () => {
    const node = { anyOf: [{ type: 'integer' }, requiring({ $ref: '#/$defs/node' })] };
    const schema = { ...requiring({ $ref: '#/$defs/node' }), $defs: { node } };
    expect(smallestArguments(schema).arguments).toEqual({ a: 1 });
  });

  it.each([
    [requiring({ type: 'integer', minimum: 2, maximum: 1 }), /no valid arguments.*\/a/],
    [requiring({ $ref: '#' }), /no valid arguments/],
    [requiring({ type: 'string', minLength: 1e9 }), /no valid arguments/],
    [requiring({ $ref: 'other.json' }), /never fetched/],
    [{ type: 'string' }, /not for an object/],
  ])('says that it can’t satisfy %j', (schema, reason) => {
    expect(smallestArguments(schema)).toEqual({ status: 'failed', reason: expect.stringMatching(reason) });
  });

  it.skipIf(!hasCorpus)(
    'satisfies a tenth of the real schemas, where they can be checked',
    () => {
      const tools = readCorpusLines('tools.jsonl').flatMap((server) => server.tools);
      const sample = tools.filter((tool, index) => tool.inputSchema && index % 10 === 0);
      const reasons = sample.flatMap(({ inputSchema }) => smallestArguments(inputSchema).reason ?? []);
      expect(reasons.filter((reason) => !/malformed|never fetched/.test(reason))).toEqual([]);
      expect(reasons.length).toBeLessThan(sample.length / 100);
    },
    60_000,
  );
});
