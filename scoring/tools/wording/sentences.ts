import { COMMON_WORDS, CUE_WORDS, ENGLISH_WORDS, FILLER_WORDS } from './vocabulary.js';

/** Scripts that put no space between words. Each character is read as a term of its own. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const WORD = new RegExp(
  `[${UNSPACED}]\\p{M}*|\\p{sc=Hiragana}+|[\\p{sc=Katakana}ー]+|\\p{Lu}?[\\p{Ll}\\p{M}]+|\\p{Lu}+(?!\\p{Ll})|(?:(?![${UNSPACED}])[\\p{Lo}\\p{M}])+|\\d+`,
  'gu',
);
/** The same for ASCII text, several times faster. */
const ASCII_WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const NOT_ASCII = /[^\t-~]/;
const UNSPACED_TERM = new RegExp(`^[${UNSPACED}]`, 'u');
/** A line ends a sentence, unless it ends in a colon or the next is an item of a list that defines no name. */
const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|etc))[.!?]\s+|[。！？।]|(?<![:\s])[ \t]{0,8}\r?\n(?![ \t]{0,40}[-*•] (?![`*]{0,2}\w{1,64}[`*]{0,2} ?[(:：-]))/;

const WORDS_PER_UNSPACED_CHARACTER = 0.6;
/** Words that agree this far are one term, which joins most inflections in most languages. */
const TERM_LENGTH = 5;
/** The share of a sentence's telling words at which filler words make all of it filler. */
const FILLER_SHARE = 0.3;
/** A sentence with this many different cue words, if they are also half of it, is stuffed with them. */
const STUFFED_CUES = 7;
/** One word in seven of ordinary English prose is among `ENGLISH_WORDS`, at the least. */
const ENGLISH_SHARE = 1 / 7;

export interface Sentence {
  readonly text: string;
  /** The words that could tell something, each once and cut to its term. */
  readonly terms: ReadonlySet<string>;
  readonly isEnglish: boolean;
  readonly isFiller: boolean;
}

/** Each sentence once, so that repeating one changes nothing. */
export function sentencesOf(text: string): Sentence[] {
  const texts = new Set(text.split(SENTENCE_END).map((sentence) => sentence.trim().replace(/[.!?]$/, '')));
  texts.delete('');
  return [...texts].map(readSentence);
}

export function readSentence(text: string): Sentence {
  const words = text.match(NOT_ASCII.test(text) ? WORD : ASCII_WORD) ?? [];
  const terms = new Set<string>();
  const cues = new Set<string>();
  let [english, filler, telling] = [0, 0, 0];
  for (const written of words) {
    const word = written.toLowerCase();
    if (CUE_WORDS.has(word)) cues.add(word);
    if (ENGLISH_WORDS.has(word)) english++;
    else if (FILLER_WORDS.has(word)) filler++;
    else if (!COMMON_WORDS.has(word) && (word.length > 2 || NOT_ASCII.test(word))) {
      telling++;
      terms.add(termOf(word));
    }
  }
  const isStuffed = cues.size >= STUFFED_CUES && cues.size * 2 >= words.length;
  return {
    text,
    terms,
    isEnglish: english > 0 && english >= words.length * ENGLISH_SHARE,
    isFiller:
      isStuffed || (filler > 0 && filler >= (filler + telling) * FILLER_SHARE && (filler > 1 || telling < 2)),
  };
}

/** How many different words the sentences add to those that are `known`. */
export function addedWords(sentences: readonly Sentence[], known: ReadonlySet<string>): number {
  const seen = new Set<string>();
  let unspaced = 0;
  for (const { terms } of sentences) {
    for (const term of terms) {
      if (known.has(term) || seen.has(term)) continue;
      seen.add(term);
      if (term > '~' && UNSPACED_TERM.test(term)) unspaced++;
    }
  }
  return seen.size - unspaced + unspaced * WORDS_PER_UNSPACED_CHARACTER;
}

function termOf(word: string): string {
  return (word.endsWith('s') ? word.slice(0, -1) : word).slice(0, TERM_LENGTH);
}
