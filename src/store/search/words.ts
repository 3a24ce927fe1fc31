const MAX_TEXT_LENGTH = 2000;
const MAX_WORD_LENGTH = 40;

/** Most names start so, and a search for "github" should not find them all. */
const GITHUB_NAMESPACE = /\bio\.github\.(?=\S)/gi;
/** Accents, and what can't be seen. The marks of other scripts are their vowels, and stay. */
const IGNORED = /[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu;
const NOT_ASCII = /[^\0-\x7f]/;
/** Scripts that are written without spaces. */
const UNSPACED = /((?:(?=[\p{L}\p{M}])[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}])+)/u;
/** The signs of `.NET`, `C#` and `C++` are part of the word, but not the dot of `example.net`. */
const WORD =
  /(?:\.NET|(?<=^|[^\p{L}\p{N}]|\b(?:asp|Asp|ASP|vb|VB))\.[nN]et)\b|\b[a-zA-Z]#|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:\+\+)?/gu;
const CAMEL_CASE_JOINT = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

/** They are in most descriptions and tell nothing, so "create an issue" asks for `create` and `issue`. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  'a an and are as at be by for from in is it its my of on or that the this to with you your'.split(' '),
);

export interface SearchWord {
  /** In lower case and without accents. */
  readonly whole: string;
  /** Those of a word in camel case; otherwise none. */
  readonly parts: readonly string[];
}

export function wordsOf(text: string): SearchWord[] {
  const plain = withoutAccents(text.slice(0, MAX_TEXT_LENGTH).replace(GITHUB_NAMESPACE, ''));
  const written: string[] = NOT_ASCII.test(plain)
    ? plain.split(UNSPACED).flatMap((run, index) => (index % 2 ? pairsOf(run) : (run.match(WORD) ?? [])))
    : (plain.match(WORD) ?? []);
  return written.map((word) => {
    const whole = word.toLowerCase();
    const parts = word.endsWith(whole.slice(1)) ? [] : word.split(CAMEL_CASE_JOINT);
    return { whole: cut(whole), parts: parts.length > 1 ? parts.map((part) => cut(part.toLowerCase())) : [] };
  });
}

/** Every spelling that finds the words: `createIssue` is found by `createissue`, `create` and `issue`. */
export function spellingsOf(words: readonly SearchWord[]): string[] {
  const spellings: string[] = [];
  for (const { whole, parts } of words) spellings.push(whole, ...parts);
  return spellings;
}

export function withoutAccents(text: string): string {
  return NOT_ASCII.test(text) ? text.normalize('NFKD').replace(IGNORED, '').normalize('NFC') : text;
}

export function withoutPlural(word: string): string {
  return word.replace(/(?<=[a-z]{4})(?:ies|(?<![siu])s)$/, '');
}

/** Each character with the next, so that "東京" does not find a text that has the two apart. */
function pairsOf(run: string): string[] {
  return [...run].map((character, index, all) => character + (all[index + 1] ?? ''));
}

function cut(word: string): string {
  return word.length > MAX_WORD_LENGTH ? [...word].slice(0, MAX_WORD_LENGTH).join('') : word;
}
