import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, it } from 'vitest';
import wrapAnsi from 'wrap-ansi';
import { widthOf, wrap } from '../../../../src/cli/terminal/text-width.js';

const word = fc.string({ unit: fc.constantFrom(...'ab.-·…’█'), minLength: 1, maxLength: 40 });

it('lays plain text out as the libraries do', () => {
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), fc.integer({ min: 24, max: 80 }), (words, width) => {
      const text = words.join(' ');
      expect(widthOf(text)).toBe(stringWidth(text));
      expect(wrap(text, width)).toEqual(wrapAnsi(text, width).split('\n'));
    }),
  );
});

it('knows wide characters and colours', () => {
  expect(['東京', '\u001B[31mred\u001B[39m'].map(widthOf)).toEqual([4, 3]);
  expect(wrap('東京東京 '.repeat(4), 24)).toEqual(['東京東京 東京東京', '東京東京 東京東京']);
});
