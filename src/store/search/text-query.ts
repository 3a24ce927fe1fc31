import type { SearchableTool } from './entry.js';
import { MARKED } from './lexemes.js';
import { type SearchWord, STOP_WORDS, spellingsOf, withoutAccents, withoutPlural, wordsOf } from './words.js';

export const MAX_QUERY_WORDS = 12;
const MAX_MATCHED_TOOLS = 3;
/** These match only themselves: "go" is no start of "google". */
const WHOLE_ONLY = /^[a-z\d]{1,2}$|[.+#]/;

/** What someone typed, as the index is asked for it. */
export interface TextQuery {
  /** Each a `tsquery`, the most relevant first. The last matches all that any does. */
  readonly tiers: readonly string[];
  /**
   * A `tsquery` for the servers that have each word in full, anywhere. The index answers it far sooner than a
   * tier, as it gathers no starts of words and reads no vector.
   */
  readonly wholeWords: string;
  /** Then every server that `wholeWords` finds is a match. */
  readonly isOneWord: boolean;
  /** The tools that match best, given the words of their server's name. */
  bestTools(tools: readonly SearchableTool[], inName: readonly string[]): SearchableTool[];
}

export function textQuery(text: string): TextQuery {
  const all = wordsOf(text);
  const telling = all.filter(({ whole }) => !STOP_WORDS.has(whole));
  const distinct = new Map((telling.length > 0 ? telling : all).map((word) => [word.whole, word]));
  const words = [...distinct.values()].slice(0, MAX_QUERY_WORDS);
  // "send an email" is the name of `send_email`.
  const toolNames = [...new Set([all, words].map(MARKED.wholeToolName))];
  const spellings = words.flatMap(({ whole, parts }) => (parts.length > 0 ? parts : whole));
  return {
    tiers: tiersOf(text, all, words, toolNames),
    wholeWords: spellings.map((word) => `'${word}'`).join(' & ') || `'${MARKED.fullName(text)}'`,
    isOneWord: spellings.length <= 1,
    bestTools: (tools, inName) => bestTools(tools, inName, words, toolNames),
  };
}

function tiersOf(
  text: string,
  all: readonly SearchWord[],
  words: readonly SearchWord[],
  toolNames: readonly string[],
): string[] {
  const fullName = `'${MARKED.fullName(text)}'`;
  if (words.length === 0) return [fullName];

  const start = (word: string, mark = (stem: string) => stem) =>
    `'${mark(withoutPlural(word))}'${WHOLE_ONLY.test(word) ? '' : ':*'}`;
  const inName = (word: string) => `'${MARKED.inName(word)}'`;
  const together = (spell: (word: string) => string) =>
    words
      .map(({ whole, parts }) =>
        parts.length > 0
          ? `(${spell(whole)} | ${parts.map((part) => spell(part)).join(' <0> ')})`
          : spell(whole),
      )
      .join(' <0> ');
  const shortName = MARKED.shortName(all);
  const names = [fullName, ...(shortName === MARKED.shortName([]) ? [] : [`'${shortName}'`])];
  const toolName = toolNames.map((name) => `'${name}'`).join(' | ');
  return [
    ...names,
    // For one word, such as "search", a server that is about it comes before one with a tool of that name.
    ...(spellingsOf(all).length > 1 ? [toolName] : []),
    together(inName),
    together((word) => start(word, MARKED.inListing)),
    together((word) => `(${start(word, MARKED.inToolName)} | ${inName(word)})`),
    [...names, toolName, together(start)].join(' | '),
  ];
}

function bestTools(
  tools: readonly SearchableTool[],
  inName: readonly string[],
  words: readonly SearchWord[],
  toolNames: readonly string[],
): SearchableTool[] {
  const isIn = (spellings: readonly string[]) => (word: SearchWord) => {
    const has = (wanted: string) => {
      if (WHOLE_ONLY.test(wanted)) return spellings.includes(wanted);
      const stem = withoutPlural(wanted);
      return spellings.some((spelling) => spelling.startsWith(stem));
    };
    return has(word.whole) || (word.parts.length > 0 && word.parts.every(has));
  };
  const stems = spellingsOf(words).map(withoutPlural);
  // Most texts have none of the words, and this tells so far sooner than splitting them.
  const mayMatch = (text: string) => {
    const plain = withoutAccents(text).toLowerCase();
    return stems.some((stem) => plain.includes(stem));
  };

  const candidates = tools
    .filter(({ name, description }) => mayMatch(`${name.replace(/[\s_-]/g, '')} ${description}`))
    .map((tool) => {
      const name = wordsOf(tool.name);
      const spellings = spellingsOf(name);
      const isExact = name.length > 0 && toolNames.includes(MARKED.wholeToolName(name));
      return { tool, spellings, isExact, hits: words.filter(isIn(spellings)).length };
    })
    .sort(
      (a, b) =>
        Number(b.isExact) - Number(a.isExact) || b.hits - a.hits || a.spellings.length - b.spellings.length,
    );
  const best: SearchableTool[] = [];
  for (const { tool, spellings, isExact, hits } of candidates) {
    const own = hits === words.length ? spellings : [...spellings, ...spellingsOf(wordsOf(tool.description))];
    if (isExact || (words.some(isIn(own)) && words.every(isIn([...own, ...inName])))) best.push(tool);
    if (best.length === MAX_MATCHED_TOOLS) break;
  }
  return best;
}
