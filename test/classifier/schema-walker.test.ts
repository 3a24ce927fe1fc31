import { describe, expect, it } from 'vitest';
import {
  choicesOf,
  MAX_PARAMETER_DEPTH,
  MAX_SCHEMA_NODES,
  SchemaWalker,
  typesOf,
} from '../../classifier/schema-walker.js';
import { childPointer, nestsDeeperThan, valueAt } from '../../json/values.js';

const walk = (schema) => new SchemaWalker(schema, '/inputSchema').parameters();
const pathsOf = (schema) => walk(schema).map(({ path }) => path.join('.'));

describe('SchemaWalker', () => {
  it('lists parameters at any depth, through arrays and maps', () => {
    const rows = { items: { properties: { id: {} } } };
    const labels = { additionalProperties: { properties: { colour: true } } };
    expect(pathsOf({ properties: { rows, labels } })).toEqual(['rows', 'rows.id', 'labels', 'labels.colour']);
  });

  it('points to where a referenced schema stands', () => {
    const [parameter] = walk({
      properties: { a: { $ref: '#/$defs/a%20b' } },
      $defs: { 'a b': { type: 'string' } },
    });
    expect(parameter.parts.map(({ pointer }) => pointer)).toEqual([
      '/inputSchema/properties/a',
      '/inputSchema/$defs/a b',
    ]);
    expect(typesOf(parameter.parts)).toEqual(['string']);
  });

  it('enters a recursive type once, and ignores references that lead nowhere', () => {
    const schema = {
      properties: { child: { $ref: '#' }, lost: { $ref: '#/none' }, far: { $ref: 'https://example.com/s' } },
    };
    expect(pathsOf(schema)).toEqual(['child', 'lost', 'far']);
  });

  it('merges alternatives, and requires only what always applies', () => {
    const parameters = walk({
      allOf: [{ required: ['a'] }],
      oneOf: [
        { properties: { a: { const: 1 }, b: {} }, required: ['b'] },
        { properties: { a: { enum: ['x'] } } },
      ],
    });
    expect(parameters.map(({ name, required }) => [name, required])).toEqual([
      ['a', true],
      ['b', false],
    ]);
    expect(choicesOf(parameters[0].parts)).toEqual([1, 'x']);
    expect(typesOf(parameters[0].parts)).toEqual(['number', 'string']);
  });

  it('says when a schema is too deep', () => {
    let schema = {};
    for (let depth = 0; depth < 100; depth++) schema = { properties: { a: schema } };
    const walker = new SchemaWalker(schema);
    expect(walker.parameters()).toHaveLength(MAX_PARAMETER_DEPTH);
    expect(walker.truncated).toBe(true);
  });

  it('stops a schema that multiplies through references', () => {
    const level = (next) => ({ properties: Object.fromEntries([...'abcdefghij'].map((key) => [key, next])) });
    const $defs = Array.from({ length: 10 }, (_, index) =>
      level(index < 9 ? { $ref: `#/$defs/${index + 1}` } : true),
    );
    const walker = new SchemaWalker({ $ref: '#/$defs/0', $defs });
    expect(walker.parameters().length).toBeLessThan(MAX_SCHEMA_NODES / 5);
    expect(walker.truncated).toBe(true);
  });

  it('gives a large schema the larger budget that it needs', () => {
    const properties = Object.fromEntries(
      Array.from({ length: 5000 }, (_, at) => [`p${at}`, { $ref: '#/$defs/id' }]),
    );
    const walker = new SchemaWalker({ properties, $defs: { id: { type: 'string' } } });
    expect(walker.parameters()).toHaveLength(5000);
    expect(walker.truncated).toBe(false);
  });
});

describe('JSON helpers', () => {
  it('escapes a key and finds it again', () => {
    expect(valueAt({ 'a/b~c': [7] }, childPointer(childPointer('', 'a/b~c'), 0))).toBe(7);
  });

  it('follows no inherited key', () => {
    expect(valueAt({}, '/constructor')).toBeUndefined();
  });

  it('measures depth without recursing', () => {
    const deep = JSON.parse(`${'['.repeat(50_000)}${']'.repeat(50_000)}`);
    expect(nestsDeeperThan(deep, 49_999)).toBe(true);
    expect(nestsDeeperThan(deep, 50_000)).toBe(false);
  });
});
