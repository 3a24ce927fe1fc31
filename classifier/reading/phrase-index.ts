import { CAPABILITY_TABLE } from '../capabilities/index.js';
import { EFFECT } from '../lexicons/effect.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import { LANGUAGES, type Language, type Lexicon, type Terms } from '../lexicons/terms.js';
import { CJK, fold } from '../text/fold.js';
import { formOf, stemOf } from '../text/stem.js';
import { tokenize } from '../text/tokenize.js';

/** A verb in two lists has the kind of the first. */
export const LEXICONS: readonly Lexicon[] = [
  GRAMMAR,
  EFFECT,
  ...CAPABILITY_TABLE.map(({ lexicon }) => lexicon),
];

/** Words are filed by this many first letters, which their stems and prefixes share. */
const OPENING_LENGTH = 3;
const LATIN_LANGUAGES: readonly Language[] = ['en', 'es', 'pt', 'de', 'fr'];

/** One way to ask for a word: by its spelling, its stem or a prefix. */
export interface Key {
  /** The phrases that start with it, in the order of the lexicons. */
  readonly phrases: Phrase[];
  /** One of 30 bits. A word and a step that share no bit share no key, which is quick to see. */
  readonly bit: number;
}

/** The keys of which the next word must have one. */
export interface PhraseStep {
  readonly keys: readonly Key[];
  readonly bits: number;
  readonly afterGap: boolean;
}

export interface Phrase {
  readonly terms: Terms;
  readonly language: Language;
  /** What must follow the first word. */
  readonly rest: readonly PhraseStep[];
  /** The second word must have one of these bits; 0 when there is none, or it may follow a gap. */
  readonly nextBits: number;
  readonly order: number;
}

/** The lexicons, compiled so that a word finds the phrases that ask for it. */
export class PhraseIndex {
  readonly #spellings = new Map<string, Key>();
  readonly #stems = new Map<string, Key>();
  readonly #stemOpenings = new Set<string>();
  readonly #prefixes = new Map<string, Map<string, Key>>();
  readonly #ofInflected = new Map<string, Key>();
  readonly #ofSpelt = new Map<string, Key>();

  constructor() {
    let order = 0;
    for (const terms of LEXICONS.flatMap((lexicon) => Object.values(lexicon))) {
      for (const language of LANGUAGES) {
        for (const source of terms[language]?.split(',') ?? []) {
          const [first, ...rest] = this.#stepsOf(source, language === 'en' && !terms.functionWords);
          const nextBits = rest[0]?.afterGap === false ? rest[0].bits : 0;
          const phrase = { terms, language, rest, nextBits, order: order++ };
          for (const key of first?.keys ?? []) key.phrases.push(phrase);
        }
      }
    }
  }

  /** The keys that a folded word answers to. */
  keysOf(text: string): Key[] {
    const opening = text.slice(0, OPENING_LENGTH);
    // Stemming is slow, and most words could not match. A short stem ("us" of "uses") is filed whole.
    const mayStem = this.#stemOpenings.has(opening) || this.#stemOpenings.has(text.slice(0, 2));
    const keys: Key[] = [];
    const [spelt, stemmed] = [this.#spellings.get(text), mayStem && this.#stems.get(stemOf(text))];
    if (spelt) keys.push(spelt);
    if (stemmed) keys.push(stemmed);
    this.#prefixes.get(opening)?.forEach((key, prefix) => {
      if (text.startsWith(prefix)) keys.push(key);
    });
    return keys;
  }

  #stepsOf(source: string, inflects: boolean): PhraseStep[] {
    const isCjkWord = (piece: string) => CJK.test(piece) && !piece.includes('|');
    const written = source.trim().split(/\s+/);
    const pieces = CJK.test(source)
      ? written.flatMap((piece) => (isCjkWord(piece) ? tokenize(piece) : piece))
      : written;
    const steps: PhraseStep[] = [];
    pieces.forEach((piece, at) => {
      if (piece === '…') return;
      const keys = piece.split('|').map((spelling) => this.#keyFor(spelling, inflects));
      steps.push({
        keys: keys.length > 1 ? [...new Set(keys)] : keys,
        bits: bitsOf(keys),
        afterGap: pieces[at - 1] === '…',
      });
    });
    return steps;
  }

  /** Most spellings are in several phrases, and folding and stemming them is most of the work of indexing. */
  #keyFor(spelling: string, inflects: boolean): Key {
    const known = inflects ? this.#ofInflected : this.#ofSpelt;
    const key = known.get(spelling) ?? this.#newKey(spelling, inflects);
    known.set(spelling, key);
    return key;
  }

  #newKey(spelling: string, inflects: boolean): Key {
    if (spelling.endsWith('*')) {
      const prefix = fold(spelling.slice(0, -1));
      const opening = prefix.slice(0, OPENING_LENGTH);
      if (!this.#prefixes.has(opening)) this.#prefixes.set(opening, new Map());
      return keyIn(this.#prefixes.get(opening) as Map<string, Key>, prefix);
    }
    // A word that is listed with an ending means that form: "accounting" is not "account".
    if (!inflects || !/^[a-z]/.test(spelling) || formOf(spelling) !== 'base') {
      return keyIn(this.#spellings, fold(spelling.replace(/^=/, '')));
    }
    const stem = stemOf(spelling);
    this.#stemOpenings.add(stem.slice(0, stem.length > OPENING_LENGTH ? OPENING_LENGTH : 2));
    return keyIn(this.#stems, stem);
  }
}

/** English terms turn up in any text, but words of the other Latin languages would misread English. */
export function countsIn({ terms, language }: Phrase, textLanguage: Language | undefined): boolean {
  if (language === textLanguage) return true;
  if (language === 'en') return textLanguage === undefined || !terms.functionWords;
  return !LATIN_LANGUAGES.includes(language) || (textLanguage !== 'en' && !terms.functionWords);
}

export function bitsOf(keys: readonly Key[]): number {
  return keys.reduce((bits, { bit }) => bits | bit, 0);
}

function keyIn(keys: Map<string, Key>, text: string): Key {
  const key = keys.get(text) ?? { phrases: [], bit: 1 << (keys.size % 30) };
  keys.set(text, key);
  return key;
}
