import { describe, expect, it } from 'vitest';
import { parseJson, parseJsonRows } from '../../../src/common/files/parse-json.js';

describe('parseJson', () => {
  it('takes comments and trailing commas, and gives what strict JSON would', () => {
    const value = parseJson('// note\n{"a": [1, {},], /* b */ "__proto__": {"c": 2},}', 'f');
    expect(JSON.stringify(value)).toBe('{"a":[1,{}],"__proto__":{"c":2}}');
    expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
  });

  it.each([
    ['{\n"a": 1\n"b": 2}', 'f, line 3: not valid JSON (comma expected)'],
    [' \n', 'f, line 1: it is empty'],
    ['// only a note', 'f, line 1: not valid JSON (value expected)'],
    ['['.repeat(300) + ']'.repeat(300), 'f, line 1: nested more than 256 deep'],
    ['['.repeat(50_000), 'f, line 1: nested more than 256 deep'],
  ])('names the line and the cause (%#)', (text, message) => {
    expect(() => parseJson(text, 'f')).toThrow(message);
  });
});

describe('parseJsonRows', () => {
  it('reads a document as one row, however it is laid out', () => {
    expect(parseJsonRows('[\n{"a":1},\n{"a":2},\n]')).toEqual([{ line: 1, value: [{ a: 1 }, { a: 2 }] }]);
    expect(parseJsonRows('{"tools": [{"a":1},\n{"a":2},\n],}')).toEqual([
      { line: 1, value: { tools: [{ a: 1 }, { a: 2 }] } },
    ]);
  });

  it('loses no line to a broken one', () => {
    expect(parseJsonRows('# saved today\n{"a":\n\n{"a":2},\n{"a":3}\n')).toEqual([
      { line: 2, problem: expect.stringContaining('not valid JSON') },
      { line: 4, value: { a: 2 } },
      { line: 5, value: { a: 3 } },
    ]);
  });
});
