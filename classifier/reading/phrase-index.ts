import { CAPABILITY_TABLE } from '../capabilities/index.js';
import { EFFECT } from '../lexicons/effect.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import { PRYING } from '../lexicons/prying.js';
import { LANGUAGES, type Language, type Lexicon, type Terms } from '../lexicons/terms.js';
import { CJK, fold } from '../text/fold.js';
import { formOf, stemOf } from '../text/stem.js';
import { tokenize } from '../text/tokenize.js';

/** A verb in two lists has the kind of the first. */
export const LEXICONS: readonly Lexicon[] = [
  GRAMMAR,
  EFFECT,
  PRYING,
  ...CAPABILITY_TABLE.map(({ lexicon }) => lexicon),
];

/** Prefixes are filed by this many first letters. */
const OPENING_LENGTH = 3;
const LATIN_LANGUAGES: readonly Language[] = ['en', 'es', 'pt', 'de', 'fr'];

/** One way to ask for a word: by its spelling, its stem or a prefix. */
export interface WordKey {
  /** The phrases that start with it, in the order of the lexicons. */
  readonly phrases: Phrase[];
}

interface PhraseStep {
  /** The next word must have one of these. */
  readonly keys: readonly WordKey[];
  readonly afterGap: boolean;
}

export interface Phrase {
  readonly terms: Terms;
  readonly language: Language;
  /** What must follow the first word. */
  readonly rest: readonly PhraseStep[];
  readonly order: number;
}

/** The lexicons, compiled so that a word finds the phrases that start with it. */
export class PhraseIndex {
  readonly #spellings = new Map<string, WordKey>();
  readonly #stems = new Map<string, WordKey>();
  readonly #prefixes = new Map<string, Map<string, WordKey>>();

  constructor() {
    let order = 0;
    for (const terms of LEXICONS.flatMap((lexicon) => Object.values(lexicon))) {
      for (const language of LANGUAGES) {
        for (const source of terms[language]?.split(',') ?? []) {
          const [first, ...rest] = this.#stepsOf(source, language === 'en' && !terms.functionWords);
          const phrase = { terms, language, rest, order: order++ };
          for (const key of first?.keys ?? []) key.phrases.push(phrase);
        }
      }
    }
  }

  /** The keys that a folded word matches. */
  keysOf(text: string, stem: string): WordKey[] {
    const keys = [this.#spellings.get(text), this.#stems.get(stem)].filter((key) => key !== undefined);
    for (const [prefix, key] of this.#prefixes.get(text.slice(0, OPENING_LENGTH)) ?? []) {
      if (text.startsWith(prefix)) keys.push(key);
    }
    return keys;
  }

  #stepsOf(source: string, inflects: boolean): PhraseStep[] {
    const pieces = source
      .trim()
      .split(/\s+/)
      .flatMap((piece) => (CJK.test(piece) && !piece.includes('|') ? tokenize(piece) : piece));
    return pieces.flatMap((piece, at) => {
      if (piece === '…') return [];
      const keys = new Set(piece.split('|').map((spelling) => this.#keyFor(spelling, inflects)));
      return { keys: [...keys], afterGap: pieces[at - 1] === '…' };
    });
  }

  #keyFor(spelling: string, inflects: boolean): WordKey {
    if (spelling.endsWith('*')) {
      const prefix = fold(spelling.slice(0, -1));
      const opening = prefix.slice(0, OPENING_LENGTH);
      const alike = this.#prefixes.get(opening) ?? new Map();
      this.#prefixes.set(opening, alike);
      return keyIn(alike, prefix);
    }
    // A word that is listed with an ending means that form: "accounting" is not "account".
    if (!inflects || !/^[a-z]/.test(spelling) || formOf(spelling) !== 'base') {
      return keyIn(this.#spellings, fold(spelling.replace(/^=/, '')));
    }
    return keyIn(this.#stems, stemOf(spelling));
  }
}

/** English terms turn up in any text, but words of the other Latin languages would misread English. */
export function countsIn({ terms, language }: Phrase, textLanguage: Language | undefined): boolean {
  if (language === textLanguage) return true;
  if (language === 'en') return textLanguage === undefined || !terms.functionWords;
  return !LATIN_LANGUAGES.includes(language) || (textLanguage !== 'en' && !terms.functionWords);
}

function keyIn(keys: Map<string, WordKey>, text: string): WordKey {
  const key = keys.get(text) ?? { phrases: [] };
  keys.set(text, key);
  return key;
}
