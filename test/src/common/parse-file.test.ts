import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { checkFile } from '../../../src/common/files/file-mistakes.js';
import { parseFile, parseJsonEntries } from '../../../src/common/files/parse-file.js';

const server = z.strictObject({ url: z.string() });
const schema = z.object({ servers: z.record(z.string(), server) });

describe('a schema error', () => {
  it.each([
    ['json', '{"servers": {\n"a": {"url": "x"},\n"b":\n{"url": 1}}}'],
    ['json', '/* two\nlines */ {"servers": {"a": {"url": "x"}, // note\n"b": {\n"url": 1,},}}'],
    ['yaml', 'servers:\n  a: {url: x}\n  b:\n    url: 1\n'],
    ['toml', '[servers.a]\nurl = "x"\n\n[servers.b]\nurl = 1\n'],
  ] as const)('reads the same in %s', (format, text) => {
    expect(() => checkFile(schema, parseFile(text, 'f', format))).toThrow(
      /^f, line 4: servers\.b\.url: must be text, not a number; put it in quotes$/,
    );
  });

  it.each([
    ['JSON lines', '# note\n{"url": "x"}\n{"uri": "y"}\n', 'uri'],
    ['an array', '[\n{"url": "x"},\n{"uri": "y"}]', '[1].uri'],
    ['an object', '{"other": [1, [2]], "servers": [\n{"url": "x"},\n{"uri": "y"}]}', 'servers[1].uri'],
  ])('gives the line of an entry in %s', (_name, text, place) => {
    expect(() => parseJsonEntries(text, 'f', 'servers').map((entry) => checkFile(server, entry))).toThrow(
      `f, line 3: ${place}: unknown key (and 1 more)`,
    );
  });
});

describe('YAML', () => {
  it('resolves an alias to the latest anchor, and merges', () => {
    const file = parseFile('a: &x {n: 1}\nb: &x\n  n: 2\nc: *x\nd: {<<: *x, <<: {m: 3}, o: 4}\ne:\n', 'f');
    expect(file.value).toEqual({ a: { n: 1 }, b: { n: 2 }, c: { n: 2 }, d: { n: 2, m: 3, o: 4 }, e: null });
    expect([['c'], ['c', 'n'], ['d', 'none'], ['e']].map(file.lineOf)).toEqual([4, 3, 5, 6]);
  });

  const doubling = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  it.each([
    ['a: 1\nb:\n  c: 1\n  "c": 2\n', 'f, line 4: not valid YAML (Map keys must be unique)'],
    ['a: [{b: 1,\n  b: 2}]', 'f, line 2: not valid YAML (Map keys must be unique)'],
    ['a: *x\nb: &x 1', 'f, line 1: not valid YAML (*x has no anchor &x before it)'],
    ['a: &x\n  b: *x', 'f, line 2: *x refers to itself'],
    [['a0: &a0 1', ...doubling].join('\n'), 'aliases repeat more than 2000000 values'],
  ])('is refused with the cause (%#)', (text, message) => {
    expect(() => parseFile(text, 'f')).toThrow(message);
  });
});
