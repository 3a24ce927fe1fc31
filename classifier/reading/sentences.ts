import { GRAMMAR } from '../lexicons/grammar.js';
import type { Language } from '../lexicons/terms.js';
import { tokenize } from '../text/tokenize.js';
import { type Mention, readPassage } from './passage.js';
import { Span } from './span.js';

/** Longer runs are cut. Some rules take time quadratic in a sentence, so this keeps the whole linear. */
const MAX_SENTENCE_WORDS = 120;

const MAX_ITEM_WORDS = 2;

const SENTENCE_ENDS = new Set(['.', '!', '?', '\n']);
const NEGATION_ENDS = new Set([';', ':', '(', ')', '[', ']', '-', '|']);

/** Cuts prose into sentences, each with its closing mark, and marks what their negations deny. */
export function readSentences(text: string, pointer: string, language?: Language): Span[] {
  const tokens = text.includes('\n') ? joinWrappedLines(tokenize(text)) : tokenize(text);
  const whole = new Span(readPassage(text, tokens, language), pointer);
  const sentences: Span[] = [];
  let from = 0;
  for (let at = 0; at < whole.to; at++) {
    const mark = whole.passage.words[at]?.text ?? '';
    if (!SENTENCE_ENDS.has(mark) && at - from < MAX_SENTENCE_WORDS && at < whole.to - 1) continue;
    if (at > from || !SENTENCE_ENDS.has(mark)) sentences.push(whole.slice(from, mark === '\n' ? at : at + 1));
    from = at + 1;
  }
  for (const sentence of sentences) markDenied(sentence);
  return sentences;
}

/** Drops each line break that only wraps a sentence: the next line is in lower case and defines nothing. */
function joinWrappedLines(tokens: readonly string[]): string[] {
  return tokens.filter((token, at) => {
    if (token !== '\n' || tokens[at - 1] === '\n' || tokens[at - 1] === ':') return true;
    return !/^[a-zа-я]/.test(tokens[at + 1] ?? '') || tokens[at + 2] === ':' || tokens[at + 2] === '(';
  });
}

function markDenied(sentence: Span): void {
  const deny = (from: number, to: number) => {
    for (const mention of sentence.slice(from, to).mentions()) mention.denied = true;
  };
  const { mentions, firstMention } = sentence.passage;
  for (let i = firstMention[sentence.from] ?? 0; i < (firstMention[sentence.to] ?? 0); i++) {
    const { terms, from, to } = mentions[i] as Mention;
    if (terms === GRAMMAR.negationsAfter) deny(startOfClause(sentence, from), from);
    if (terms === GRAMMAR.prohibitions) deny(startOfList(sentence, from), from);
    if (terms === GRAMMAR.negativeObjects) deny(from - 1, from);
    if (terms !== GRAMMAR.negations || sentence.hasAt(GRAMMAR.falseNegations, from)) continue;
    // A colon straight after it opens a list of what is denied: "Does not: create or modify".
    deny(to, sentence.wordAt(to)?.text === ':' ? sentence.to : endOfNegation(sentence, to));
    // German and the passive put the negation last: "Geld wird nicht überwiesen", "funds are not moved".
    if (sentence.hasAt(GRAMMAR.copulas, from - 1)) deny(startOfClause(sentence, from), from - 1);
  }
}

/** A negation reaches to the end of its clause, and on through a list: "never sends, holds or moves". */
function endOfNegation(sentence: Span, from: number): number {
  let comma: number | undefined;
  for (let at = from; at < sentence.to; at++) {
    const text = sentence.wordAt(at)?.text ?? '';
    if (NEGATION_ENDS.has(text) || sentence.hasAt(GRAMMAR.contrasts, at)) return comma ?? at;
    if (text === ',') comma ??= at;
    else if (text === 'or' || text === 'nor') comma = undefined;
    else if (text === 'and' && comma === undefined && sentence.wordAt(at + 1)?.form === 's') return at;
  }
  return comma ?? sentence.to;
}

function startOfClause(sentence: Span, before: number): number {
  let at = before;
  while (at > sentence.from && sentence.wordAt(at - 1)?.kind !== 'mark') at--;
  return at;
}

/** A list of short items runs back over its commas; a longer clause before one is not part of it. */
function startOfList(sentence: Span, before: number): number {
  let start = startOfClause(sentence, before);
  while (/^[,/]$/.test(sentence.wordAt(start - 1)?.text ?? '')) {
    const earlier = startOfClause(sentence, start - 1);
    if (start - 1 - earlier > MAX_ITEM_WORDS) break;
    start = earlier;
  }
  return start;
}
