import fc from 'fast-check';
import { expect, it } from 'vitest';
import { linearMatcher } from '../../json/patterns.js';

const ATOMS =
  String.raw`a b A 0 _ - é 😀 . \d \D \w \W \s \S \n \r \v [\0] \cJ \x41 \u00a0 \u{1F600} \ud83d\ude00 \ud83d \ude00
  \. \/ \p{L} \P{L} \p{Script=Greek} [] [^] [ab] [^ab] [a-é] [\b] [\s\d] [^\S\n] [^\W_] [\s\S] [^\s\S] [[:a] [\-a] [\ud800-\udfff]`.split(
    /\s+/,
  );
const CHARACTERS = [...'abA0_-é😀λ./[: \t\n\r\v\b\0\u00a0\u2028\ufeff\u0085\u212a', '\ud83d', '\ude00'];

const { pattern } = fc.letrec((tie) => ({
  group: fc.tuple(fc.constantFrom('(', '(?:'), tie('pattern')).map(([open, inner]) => `${open}${inner})`),
  repeated: fc
    .tuple(
      fc.oneof(
        { maxDepth: 2 },
        { arbitrary: fc.constantFrom(...ATOMS), weight: 4 },
        { arbitrary: tie('group'), weight: 1 },
      ),
      fc.constantFrom('', '', '', '*', '+', '?', '*?', '{2}', '{0}', '{1,}', '{0,2}?'),
    )
    .map((parts) => parts.join('')),
  sequence: fc
    .array(
      fc.oneof(
        { arbitrary: tie('repeated'), weight: 3 },
        { arbitrary: fc.constantFrom('^', '$', '\\b'), weight: 1 },
      ),
      { maxLength: 3 },
    )
    .map((parts) => parts.join('')),
  pattern: fc.array(tie('sequence'), { minLength: 1, maxLength: 2 }).map((parts) => parts.join('|')),
}));

function expectSame(source, texts) {
  const [linear, native] = [linearMatcher(source), new RegExp(source, 'u')];
  for (const text of texts)
    expect(linear.test(text), `${source} on ${JSON.stringify(text)}`).toBe(native.test(text));
}

it('matches each kind of atom as RegExp does', () => {
  for (const atom of [...ATOMS, '(?<name>a)', 'a\\B']) {
    expectSame(atom, [...CHARACTERS, 'ab']);
    expectSame(`^${atom}$`, [...CHARACTERS, 'a\n']);
  }
});

it('matches random patterns as RegExp does', () => {
  const text = fc.array(fc.constantFrom(...CHARACTERS), { maxLength: 5 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(pattern, fc.array(text, { minLength: 10 }), (source, texts) => {
      expectSame(source, texts);
      expectSame(`^(?:${source})$`, texts);
    }),
    { seed: 12, numRuns: 200 },
  );
});

it.each(['(?=a)', '(?<!a)b', '(a)\\1', 'a{1001}', '(a{100}){100}', '(?P<a>x)'])(
  'cannot take %s',
  (source) => {
    expect(linearMatcher(source)).toBeUndefined();
  },
);

it('takes needless escapes', () => {
  expect(linearMatcher('^\\_\\-$').test('_-')).toBe(true);
});
