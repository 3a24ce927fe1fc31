import type { Language, Terms } from '../lexicons/terms.js';
import { countsIn, type Phrase, type WordKey } from './phrase-index.js';
import { type Word, wordOf } from './vocabulary.js';

/** A gap in a phrase spans four words, or eight Chinese, Japanese or Korean characters. */
const GAP_BUDGET = 8;
const WORDS_TO_GUESS_LANGUAGE = 60;
const VOTES_FOR_ENGLISH = 3;

/** A phrase of the lexicons, found at words `from` up to `to`. */
export interface Mention {
  readonly terms: Terms;
  readonly language: Language;
  readonly from: number;
  readonly to: number;
  /** Within reach of a negation: "never sends", "without buying". */
  denied: boolean;
}

/** One string of a definition, cut into words, with every phrase of the lexicons that it holds. */
export interface TextPassage {
  readonly text: string;
  readonly tokens: readonly string[];
  readonly words: readonly Word[];
  /** Which language of the Latin alphabet it is in, when its function words tell. */
  readonly language: Language | undefined;
  readonly mentions: readonly Mention[];
  /** For each word, and one past the last, the index of the first mention that starts there or later. */
  readonly firstMention: readonly number[];
  /** Where each token ends in `text`; filled as far as something has been quoted. */
  readonly ends: number[];
}

export function readPassage(text: string, tokens: readonly string[], knownLanguage?: Language): TextPassage {
  const words = tokens.map(wordOf);
  const language = knownLanguage ?? languageOf(words);
  const mentions: Mention[] = [];
  const firstMention: number[] = [];
  for (let from = 0; from < words.length; from++) {
    firstMention.push(mentions.length);
    for (const phrase of (words[from] as Word).phrases) {
      const to = endOfMatch(phrase, words, from + 1);
      if (to < 0 || !countsIn(phrase, language)) continue;
      mentions.push({ terms: phrase.terms, language: phrase.language, from, to, denied: false });
    }
  }
  firstMention.push(mentions.length);
  return { text, tokens, words, language, mentions, firstMention, ends: [] };
}

function languageOf(words: readonly Word[]): Language | undefined {
  if (words.length < 2) return undefined;
  const votes = new Map<Language | undefined, number>();
  let best: Language | undefined;
  for (let at = 0; at < words.length && at < WORDS_TO_GUESS_LANGUAGE; at++) {
    for (const language of (words[at] as Word).marks) {
      const count = (votes.get(language) ?? 0) + 1;
      if (language === 'en' && best === 'en' && count >= VOTES_FOR_ENGLISH) return language;
      votes.set(language, count);
      if (count > (votes.get(best) ?? 0)) best = language;
    }
  }
  return best;
}

/** Where the rest of a phrase ends when it starts at `at`; -1 when it is not there. */
function endOfMatch({ rest }: Phrase, words: readonly Word[], at: number): number {
  let next = at;
  for (const { keys, afterGap } of rest) {
    let budget = afterGap ? GAP_BUDGET : 0;
    for (;;) {
      const word = words[next++];
      if (!word) return -1;
      if (hasKey(word, keys)) break;
      budget -= word.kind === 'han' || word.kind === 'syllable' ? 1 : 2;
      if (budget < 0 || (word.kind === 'mark' && word.text !== '$' && word.text !== '/')) return -1;
    }
  }
  return next;
}

function hasKey(word: Word, keys: readonly WordKey[]): boolean {
  for (const key of word.keys) if (keys.includes(key)) return true;
  return false;
}
