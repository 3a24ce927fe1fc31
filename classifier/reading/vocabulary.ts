import { GRAMMAR } from '../lexicons/grammar.js';
import { LEXICONS } from '../lexicons/index.js';
import { LANGUAGES, type Language, type Terms } from '../lexicons/terms.js';
import { type Form, formOf, stemOf } from '../text/stem.js';
import { tokenize } from '../text/tokenize.js';

const MAX_CACHED_WORDS = 100_000;
const MIN_PREFIX_LENGTH = 3;
/** What a text's function words can show it to be in. Other scripts need no guess. */
const TEXT_LANGUAGES: readonly (Language | undefined)[] = ['en', undefined, 'es', 'pt', 'de', 'fr'];
const CJK = /[\u3041-\u30FF\u3400-\u9FFF\uAC00-\uD7A3]/;

const PLAIN_MARKS: Readonly<Record<string, string>> = {
  ...Object.fromEntries([...'€£¥₩₽¢￥'].map((sign) => [sign, '$'])),
  ...{ '。': '.', '！': '!', '？': '?', '，': ',', '；': ';', '：': ':' },
  ...{ '（': '(', '）': ')', '【': '[', '】': ']', '–': '-', '—': '-', '•': '-' },
};

/** `identifier` is snake_case or camelCase, as the name of another tool would be. */
export type WordKind = 'word' | 'identifier' | 'number' | 'url' | 'mark' | 'han' | 'syllable';

export interface Word {
  /** In lower case, without accents. */
  readonly text: string;
  readonly kind: WordKind;
  readonly form: Form;
  /** Every spelling by which a phrase may ask for this word. */
  readonly keys: readonly string[];
  /** The phrases that start with it, in the order of the lexicons. */
  readonly phrases: readonly Phrase[];
  /** The languages of which it is a common function word. */
  readonly marks: readonly Language[];
}

/** The keys of which the next word must have one. */
export interface Step {
  readonly keys: ReadonlySet<string>;
  readonly afterGap: boolean;
}

export interface Phrase {
  readonly terms: Terms;
  readonly language: Language;
  /** What must follow the first word. */
  readonly rest: readonly Step[];
  /** The languages of the texts in which it counts; `undefined` stands for a text that does not tell. */
  readonly countsIn: readonly (Language | undefined)[];
  readonly order: number;
}

interface PhraseIndex {
  readonly byFirstKey: Map<string, Phrase[]>;
  /** The prefixes that phrases ask for, by their first letters. */
  readonly prefixes: Map<string, Set<string>>;
}

let index: PhraseIndex | undefined;
const cache = new Map<string, Word>();

/** Looks a token up in the lexicons, which are compiled on first use. */
export function wordOf(token: string): Word {
  let word = cache.get(token);
  if (!word) {
    if (cache.size >= MAX_CACHED_WORDS) cache.clear();
    index ??= compile();
    word = analyse(token, index);
    cache.set(token, word);
  }
  return word;
}

export function forgetWords(): void {
  cache.clear();
}

function analyse(token: string, { byFirstKey, prefixes }: PhraseIndex): Word {
  const kind = kindOf(token);
  const text = kind === 'number' ? '#' : fold(token);
  const keys = [`=${text}`];
  if (kind === 'word' || kind === 'identifier') {
    keys.push(stemOf(text));
    for (const prefix of prefixes.get(text.slice(0, MIN_PREFIX_LENGTH)) ?? []) {
      if (text.startsWith(prefix)) keys.push(`${prefix}*`);
    }
  }
  let phrases: readonly Phrase[] = [];
  for (const key of keys) {
    const more = byFirstKey.get(key);
    if (more) phrases = phrases.length === 0 ? more : [...phrases, ...more].sort((a, b) => a.order - b.order);
  }
  const marks = phrases.filter(isMarker).map(({ language }) => language);
  if (marks.length > 0) phrases = phrases.filter((phrase) => !isMarker(phrase));
  return { text, kind, form: formOf(text), keys, phrases, marks };
}

function isMarker({ terms }: Phrase): boolean {
  return terms === GRAMMAR.languageMarkers;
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

function fold(token: string): string {
  const lower = token.toLowerCase();
  if (/^\w+$/.test(lower) || CJK.test(lower)) return lower;
  return (
    PLAIN_MARKS[lower] ??
    lower
      .normalize('NFD')
      .replace(/[\u0300-\u036F]|['’]s$/g, '')
      .replace('’', "'")
  );
}

function compile(): PhraseIndex {
  const compiled: PhraseIndex = { byFirstKey: new Map(), prefixes: new Map() };
  let order = 0;
  for (const terms of LEXICONS.flatMap((lexicon) => Object.values(lexicon))) {
    for (const language of LANGUAGES) {
      const stemmed = language === 'en' && !terms.functionWords;
      const countsIn = TEXT_LANGUAGES.filter((text) => countsInText(terms, language, text));
      for (const source of terms[language]?.split(',') ?? []) {
        const [first, ...rest] = stepsOf(source.trim(), stemmed, compiled.prefixes);
        const phrase = { terms, language, rest, countsIn, order: order++ };
        for (const key of first?.keys ?? []) {
          const phrases = compiled.byFirstKey.get(key);
          if (phrases) phrases.push(phrase);
          else compiled.byFirstKey.set(key, [phrase]);
        }
      }
    }
  }
  return compiled;
}

/** English terms turn up in any text, but words of the other Latin languages would misread English. */
function countsInText(terms: Terms, language: Language, text: Language | undefined): boolean {
  if (language === text || !TEXT_LANGUAGES.includes(language)) return true;
  if (terms.functionWords) return text === undefined && language === 'en';
  return text !== 'en';
}

function stepsOf(source: string, stemmed: boolean, prefixes: PhraseIndex['prefixes']): Step[] {
  const keyOf = (spelling: string) => {
    if (spelling.endsWith('*')) {
      const prefix = fold(spelling.slice(0, -1));
      const opening = prefix.slice(0, MIN_PREFIX_LENGTH);
      prefixes.set(opening, (prefixes.get(opening) ?? new Set<string>()).add(prefix));
      return `${prefix}*`;
    }
    if (spelling.startsWith('=')) return `=${fold(spelling.slice(1))}`;
    // A word that is listed with an ending means that form: "accounting" is not "account".
    const isBase = stemmed && /^[a-z]/.test(spelling) && formOf(spelling) === 'base';
    return isBase ? stemOf(spelling) : `=${fold(spelling)}`;
  };
  const pieces = source.split(/\s+/).flatMap((piece) => (isCjkWord(piece) ? tokenize(piece) : piece));
  return pieces.flatMap((piece, at) =>
    piece === '…' || piece === ''
      ? []
      : { keys: new Set(piece.split('|').map(keyOf)), afterGap: pieces[at - 1] === '…' },
  );
}

function isCjkWord(piece: string): boolean {
  return CJK.test(piece) && !piece.includes('|');
}
