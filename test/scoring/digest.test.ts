import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { canonicalJson, digestJson, digestText, toolDigest } from '../../scoring/digest.js';

const expectDistinct = (digests) => expect(new Set(digests).size).toBe(digests.length);

describe('digestText', () => {
  it('is SHA-256 of the UTF-8, in hex', () => {
    expect(digestText('abc')).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad');
  });

  it('tells apart what UTF-8 would merge or a C string would cut', () => {
    expectDistinct(['', '\0', 'a', 'a\0', 'a\0b', '\ud800', '\udc00', '\ufffd', '\\ud800'].map(digestText));
  });
});

describe('canonicalJson', () => {
  it('sorts keys by UTF-16 code unit and writes numbers as RFC 8785 does', () => {
    const value = { '\ufb33': 1e21, '😀': -0, b: [1.5, null, {}], 10: true, 9: '\n', a: undefined };
    expect(canonicalJson(value)).toBe('{"10":true,"9":"\\n","b":[1.5,null,{}],"😀":0,"\ufb33":1e+21}');
  });

  it('parses back to the value', () => {
    fc.assert(
      fc.property(fc.json(), (text) => {
        expect(JSON.parse(canonicalJson(JSON.parse(text)))).toEqual(JSON.parse(text));
      }),
    );
  });

  it('takes any depth', () => {
    const text = '['.repeat(20_000) + ']'.repeat(20_000);
    expect(canonicalJson(JSON.parse(text))).toBe(text);
  });
});

describe('digestJson', () => {
  it('ignores key order', () => {
    expect(digestJson({ a: 1, b: { c: 2, d: 3 } })).toBe(digestJson({ b: { d: 3, c: 2 }, a: 1 }));
  });

  it('keeps odd values apart', () => {
    const texts = [
      '{}',
      '[]',
      '{"__proto__":{}}',
      '{"__proto__":{"a":1}}',
      '{"a":1}',
      '{"toJSON":1}',
      'null',
    ];
    const more = [
      '1e999',
      '-1e999',
      '"1e999"',
      '"\\ud800"',
      '"\\ud801"',
      '"\\ufffd"',
      '{"\\ud800":1}',
      '"\\u0000"',
    ];
    expectDistinct([...texts, ...more].map((text) => digestJson(JSON.parse(text))));
  });
});

describe('toolDigest', () => {
  const schema = (name) => ({ type: 'object', properties: { [name]: { type: 'string' } } });
  const tool = { name: 'find', inputSchema: schema('userId'), annotations: { readOnlyHint: true } };

  it('covers annotations, _meta and unknown keys', () => {
    const extras = [
      {},
      { annotations: { readOnlyHint: false } },
      { _meta: { a: 1 } },
      { _meta: { a: 2 } },
      { x: 1 },
    ];
    expectDistinct(extras.map((extra) => toolDigest({ ...tool, ...extra })));
  });

  it("agrees on the protocol's keys in either spelling", () => {
    const camel = {
      ...tool,
      outputSchema: {},
      execution: { taskSupport: 'optional' },
      icons: [{ mimeType: 'a' }],
    };
    const snake = {
      name: 'find',
      input_schema: schema('userId'),
      output_schema: {},
      annotations: { read_only_hint: true },
      execution: { task_support: 'optional' },
      icons: [{ mime_type: 'a' }],
    };
    expect(toolDigest(snake)).toBe(toolDigest(camel));
  });

  it('never folds a parameter name or a key of _meta', () => {
    const names = ['userId', 'user_id', 'inputSchema', 'input_schema'];
    expectDistinct(names.map((name) => toolDigest({ ...tool, inputSchema: schema(name) })));
    expectDistinct(names.map((name) => toolDigest({ ...tool, _meta: { [name]: 1 } })));
  });

  it('lets neither spelling hide behind the other', () => {
    const [a, b] = [schema('a'), schema('b')];
    const tools = [
      { inputSchema: a },
      { inputSchema: b },
      { inputSchema: a, input_schema: b },
      { inputSchema: b, input_schema: a },
      { annotations: { readOnlyHint: true } },
      { annotations: { read_only_hint: false, readOnlyHint: true } },
    ];
    expectDistinct(tools.map(toolDigest));
  });

  it('keeps a __proto__ key while it respells', () => {
    const texts = ['{"input_schema":{}}', '{"input_schema":{},"__proto__":{"a":1}}'];
    expectDistinct(texts.map((text) => toolDigest(JSON.parse(text))));
  });
});
