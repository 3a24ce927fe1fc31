const MAX_TEXT_LENGTH = 2000;
const MAX_WORD_LENGTH = 40;
const MAX_QUERY_WORDS = 12;
const MIN_SUFFIX_LENGTH = 3;

/** Most names start so, and a search for "github" should not find them all. */
const GITHUB_NAMESPACE = /\bio\.github\.(?=\S)/gi;
/** Scripts that are written without spaces: each character is a word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/** The words that find a server. With the endings of its name's words, "weather" finds `openweather`. */
export function indexedWords(name: string, about: string): string[] {
  const inName = wordsOf(name).flatMap((word) => [word, ...endingsOf(word)]);
  const camelCaseParts = about.slice(0, MAX_TEXT_LENGTH).replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return [...new Set([...inName, ...wordsOf(about), ...wordsOf(camelCaseParts)])];
}

/** A `tsquery` for servers that have a word starting with each of the text's; `null` when it has no word. */
export function wordQuery(text: string): string | null {
  const words = [...new Set(wordsOf(text).map(withoutPlural))].slice(0, MAX_QUERY_WORDS);
  return words.length === 0 ? null : words.map((word) => `${word}:*`).join(' & ');
}

function wordsOf(text: string): string[] {
  const plain = text
    .slice(0, MAX_TEXT_LENGTH)
    .replace(GITHUB_NAMESPACE, '')
    .normalize('NFKD')
    .replace(/[\p{M}\p{Default_Ignorable_Code_Point}]/gu, '')
    .toLowerCase()
    .replace(UNSPACED, ' $& ');
  const words = plain.match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.map((word) =>
    word.length > MAX_WORD_LENGTH ? [...word].slice(0, MAX_WORD_LENGTH).join('') : word,
  );
}

function endingsOf(word: string): string[] {
  const characters = [...word];
  return characters.slice(MIN_SUFFIX_LENGTH).map((_, index) => characters.slice(index + 1).join(''));
}

function withoutPlural(word: string): string {
  return word.replace(/(?<=[a-z]{4})(?:ies|(?<![siu])s)$/, '');
}
