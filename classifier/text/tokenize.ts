import { RegexpTokenizer } from 'natural/lib/natural/tokenizers/regexp_tokenizer.js';
import { nameWords } from './split-name.js';

const LETTER = 'A-Za-z\\u00C0-\\u00D6\\u00D8-\\u00F6\\u00F8-\\u024F\\u0400-\\u04FF';

const TOKEN = [
  'https?://[^\\s)\\]>"\'`,]{1,300}(?<![.:;])',
  '[Ee]\\.g\\b\\.?|[Ii]\\.e\\b\\.?|(?:etc|vs|incl|approx)\\.',
  `[${LETTER}][${LETTER}\\d_\\u0300-\\u036F]{0,63}(?:['’][ts]\\b)?`,
  '\\d{1,20}(?:[.,]\\d{1,20}){0,3}',
  // Chinese, Japanese and Korean are read a character at a time, so a word of theirs is a phrase.
  '[\\u3041-\\u30FF\\u3400-\\u9FFF\\uAC00-\\uD7A3]',
  '[.!?](?![\\w/])|\\.(?=[A-Z][a-z]{2})(?<=[a-z]{3}\\.)',
  '(?<=\\s)[-–](?=\\s)',
  '[\\n,;:()[\\]/&+|$€£¥₩₽¢—→•。！？，；：、（）【】￥]',
].join('|');

const tokenizer = new RegexpTokenizer({ pattern: new RegExp(TOKEN, 'g'), gaps: false });

/** The words, numbers and meaningful marks of prose, each exactly as written. */
export function tokenize(text: string): string[] {
  return tokenizer.tokenize(text) ?? [];
}

/** The same for a name of any style. */
export function tokenizeName(name: string): string[] {
  const words = nameWords(name);
  return /^[ -~]*$/.test(name) ? words : words.flatMap(tokenize);
}
