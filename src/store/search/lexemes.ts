import { hash } from 'node:crypto';
import { type SearchWord, withoutPlural } from './words.js';

// A server's entry is one `tsvector`. A word's positions are the tools that have it, so the operator `<0>` asks
// for words of one tool. A word in a name or in the listing is entered a second time behind a mark, which
// lets the index find the best matches of a common word without reading the others.

const MAX_KEY_LENGTH = 100;
/** `weather-mcp-server` is named `weather`. */
const FILLER = new Set(['mcp', 'server']);

export const MARKED = {
  fullName: (name: string) => `@${hash('sha1', name.trim().toLowerCase(), 'hex').slice(0, 16)}`,
  shortName: (words: readonly SearchWord[]) => `/${keyOf(words.filter(({ whole }) => !FILLER.has(whole)))}`,
  wholeToolName: (words: readonly SearchWord[]) => `=${keyOf(words)}`,
  inName: (word: string) => `^${withoutPlural(word)}`,
  inListing: (word: string) => `~${word}`,
  inToolName: (word: string) => `_${word}`,
} as const;

/** The same for `create_issue`, `createIssue` and "create issue". */
function keyOf(words: readonly SearchWord[]): string {
  const key = words.map(({ whole }) => whole).join('');
  return key.length > MAX_KEY_LENGTH ? [...key].slice(0, MAX_KEY_LENGTH).join('') : key;
}
