import { expect, it } from 'vitest';
import { visibleLine, visibleText } from '../../../src/common/text/visible-text.js';

it.each([
  ['\x1b[2J', '\\u{1B}[2J'],
  ['a\rb\x9b', 'a\\u{D}b\\u{9B}'],
  ['a\u202eb', 'a\\u{202E}b'],
  ['a\u200db', 'a\\u{200D}b'],
  ['a\u{e0041}', 'a\\u{E0041}'],
  ['\ud800', '\\u{D800}'],
  ['😀\ufe0f\ufe0f', '😀\ufe0f\\u{FE0F}'],
  ['1\u200d2', '1\\u{200D}2'],
])('spells out %j', (text, shown) => {
  expect(visibleText(text)).toBe(shown);
});

it.each(['a\n\tb', '👩\u200d💻', '❤\ufe0f\u200d🔥', '1\ufe0f\u20e3', 'می\u200cروم'])('leaves %j', (text) => {
  expect(visibleText(text)).toBe(text);
});

it('makes one line, and cuts it between characters', () => {
  expect(visibleLine(' a\r\n\tb ')).toBe('a b');
  expect(visibleLine('abcdef', 4)).toBe('abc…');
  expect(visibleLine('ab😀cd', 4)).toBe('ab…');
  expect(visibleLine(`a${' '.repeat(100)}b`, 4)).toMatch(/^a.*…$|^a b$/);
});
