import { Buffer } from 'node:buffer';
import { GRAMMAR } from '../lexicons/grammar.js';
import type { Language } from '../lexicons/terms.js';
import { CJK, fold } from '../text/fold.js';
import { type Form, formOf, stemOf } from '../text/stem.js';
import { type Phrase, PhraseIndex, type WordKey } from './phrase-index.js';

const MAX_CACHED_WORDS = 100_000;

/** `identifier` is snake_case or camelCase, as the name of another tool would be. */
export type WordKind = 'word' | 'identifier' | 'number' | 'url' | 'mark' | 'han' | 'syllable';

export interface Word {
  /** In lower case, without accents. */
  readonly text: string;
  readonly stem: string;
  readonly kind: WordKind;
  readonly form: Form;
  readonly keys: readonly WordKey[];
  /** The phrases that start with it, in the order of the lexicons. */
  readonly phrases: readonly Phrase[];
  /** The languages of which it is a common function word. */
  readonly marks: readonly Language[];
}

let index: PhraseIndex | undefined;
const cache = new Map<string, Word>();

/** Looks a token up in the lexicons, which are compiled on first use. */
export function wordOf(token: string): Word {
  let word = cache.get(token);
  if (!word) {
    if (cache.size >= MAX_CACHED_WORDS) cache.clear();
    // A token is a slice that keeps its whole text in memory, so the cache holds a copy.
    const copy = Buffer.from(token, 'utf16le').toString('utf16le');
    word = analyse(copy);
    cache.set(copy, word);
  }
  return word;
}

export function forgetWords(): void {
  cache.clear();
}

function analyse(token: string): Word {
  index ??= new PhraseIndex();
  const kind = kindOf(token);
  const text = kind === 'number' ? '#' : fold(token);
  const [form, stem] = [formOf(text), stemOf(text)];
  const keys = index.keysOf(text, stem);
  const phrases: Phrase[] = [];
  const marks: Language[] = [];
  for (const key of keys) {
    for (const phrase of key.phrases) {
      if (phrase.terms === GRAMMAR.languageMarkers) marks.push(phrase.language);
      else phrases.push(phrase);
    }
  }
  phrases.sort((a, b) => a.order - b.order);
  return { text, stem, kind, form, keys, phrases, marks };
}

function kindOf(token: string): WordKind {
  if (/^\d/.test(token)) return 'number';
  if (token.length === 1) {
    if (CJK.test(token)) return /[\u3400-\u9FFF]/.test(token) ? 'han' : 'syllable';
    return /\p{L}/u.test(token) ? 'word' : 'mark';
  }
  if (token.includes('://')) return 'url';
  return /[a-z\d]_[a-z]|^[a-z]{3,}[A-Z][a-z]/.test(token) ? 'identifier' : 'word';
}
