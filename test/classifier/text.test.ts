import { expect, it } from 'vitest';
import { LANGUAGES } from '../../classifier/lexicons/terms.js';
import { LEXICONS } from '../../classifier/reading/phrase-index.js';
import { readSentences } from '../../classifier/reading/sentences.js';
import { splitName } from '../../classifier/text/split-name.js';
import { stemOf } from '../../classifier/text/stem.js';

it.each([
  ['bank_SEND_PAYMENT', 'bank send payment'],
  ['getHTTPResponse', 'get http response'],
  ['listURLs', 'list urls'],
  ['files.v2/read-all', 'files v 2 read all'],
  ['créerÉvénement', 'créer événement'],
  ['删除_file', '删除 file'],
])('splits %s', (name, words) => {
  expect(splitName(name)).toEqual(words.split(' '));
});

it('gives one stem to the forms of a verb, and another to its noun', () => {
  expect(new Set(['execute', 'executes', 'executed', 'executing'].map(stemOf)).size).toBe(1);
  expect(stemOf('execution')).not.toBe(stemOf('execute'));
});

it('ends a sentence at a full stop, and not inside a name, a number or an abbreviation', () => {
  const sentences = readSentences('Runs Node.js, e.g. v20.1 or later. Costs $0.01.\nFree', '');
  expect(sentences.map(({ quote }) => quote)).toEqual([
    'Runs Node.js, e.g. v20.1 or later.',
    'Costs $0.01.',
    'Free',
  ]);
});

it('finds every phrase of the lexicons in a text that spells it out', () => {
  const lost = [];
  for (const [key, terms] of LEXICONS.flatMap((lexicon) => Object.entries(lexicon))) {
    if (key === 'languageMarkers') continue;
    for (const language of LANGUAGES) {
      for (const phrase of terms[language]?.split(',') ?? []) {
        const text = phrase
          .replace(/\|\S+|[=*…]/g, '')
          .replaceAll('#', '7')
          .replace(/\s+/g, ' ');
        const [sentence] = readSentences(
          `${text} x`,
          '',
          ['zh', 'ja', 'ko', 'ru'].includes(language) ? 'en' : language,
        );
        if (!sentence.hasAt(terms, 0)) lost.push(`${key}.${language}: ${phrase.trim()}`);
      }
    }
  }
  expect(lost).toEqual([]);
});
