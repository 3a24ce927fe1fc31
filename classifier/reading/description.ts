import { METERED } from '../capabilities/metered.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import { readSentences } from './sentences.js';
import type { Span } from './span.js';

const MAX_HEADING_WORDS = 5;

type Section = 'body' | 'arguments' | 'returns' | 'aside';

/** A parameter that a docstring describes, as in `path (str): the file to read`. */
export interface DocumentedArgument {
  readonly name: Span;
  readonly description: Span;
}

export interface Description {
  /** Every sentence. */
  readonly sentences: readonly Span[];
  /** Every sentence, up to where it turns to another tool. Parameters' lines are left out. */
  readonly ownWords: readonly Span[];
  /** What it says of this tool: no advice, questions, examples or talk of other tools. */
  readonly statements: readonly Span[];
  /** What follows "Use this when": it names the purpose, less firmly than a statement does. */
  readonly purposes: readonly Span[];
  /** The lines under a "Returns" heading. */
  readonly results: readonly Span[];
  readonly documented: readonly DocumentedArgument[];
}

/** Sorts a description's sentences by what they speak of. */
export function readDescription(text: string, pointer: string, toolName: string): Description {
  const sentences = readSentences(text, pointer);
  const description = {
    sentences,
    ownWords: [] as Span[],
    statements: [] as Span[],
    purposes: [] as Span[],
    results: [] as Span[],
    documented: [] as DocumentedArgument[],
  };
  const pitches: Span[] = [];
  let section: Section = 'body';
  for (const whole of sentences) {
    const heading = headingOf(whole);
    section = heading?.section ?? section;
    const sentence = heading ? whole.slice(heading.end) : whole;
    const closing = sentence.wordAt(sentence.to - 1)?.text;
    if (sentence.length === 0) continue;
    const argument = argumentOf(sentence, section);
    const own = ownPartOf(sentence, toolName);
    if (!argument && (section === 'body' || isFootnote(whole)))
      description.ownWords.push(heading?.section === 'body' ? whole.slice(whole.from, own.to) : own);
    if (argument) description.documented.push(argument);
    else if (section === 'returns') description.results.push(sentence);
    else if (section !== 'body' || closing === '?') continue;
    else if (closing === '!') pitches.push(own);
    else sortSentence(own, description);
    // A heading with its text on the same line governs that sentence alone.
    if (heading && section !== 'arguments') section = 'body';
  }
  if (description.statements.length === 0)
    description.statements = pitches.filter(({ length }) => length > 0);
  return description;
}

function sortSentence(own: Span, into: { statements: Span[]; purposes: Span[] }): void {
  const start = own.wordAt(own.from)?.text === '-' ? own.from + 1 : own.from;
  const purpose = own.endOf(GRAMMAR.purposeOpeners, start);
  if (purpose) into.purposes.push(own.slice(purpose));
  else if (own.length > 0 && !isAdvice(own, start)) into.statements.push(own);
}

function isAdvice(sentence: Span, start: number): boolean {
  // "To top up, send USDC to this address."
  if (sentence.wordAt(start)?.text === 'to') return sentence.quote.includes(',');
  return sentence.endOf(GRAMMAR.adviceOpeners, start) > sentence.endOf(GRAMMAR.preambles, start);
}

/** The sentence up to the clause that turns to an example or to another tool. */
function ownPartOf(sentence: Span, toolName: string): Span {
  let clause = sentence.from;
  let referral = false;
  for (let at = sentence.from; at < sentence.to; at++) {
    const word = sentence.wordAt(at);
    if (word?.kind === 'mark') {
      clause = at;
      referral = false;
    } else if (word?.kind === 'identifier' && sentence.passage.tokens[at] !== toolName) {
      const isTool = referral || at === sentence.from || sentence.hasAt(GRAMMAR.toolNouns, at + 1);
      if (isTool) return sentence.slice(sentence.from, clause);
    } else if (sentence.hasAt(GRAMMAR.turnsAway, at)) {
      return sentence.slice(sentence.from, at);
    } else if (sentence.hasAt(GRAMMAR.turnsAwayAfter, at)) {
      return sentence.slice(sentence.from, clause);
    } else if (sentence.hasAt(GRAMMAR.referrals, at)) {
      // "Lists orders and then call buy_item": the statement ends where the referral starts.
      if (at - clause > 2) clause = at;
      referral = true;
    }
  }
  return sentence;
}

function headingOf(sentence: Span): { section: Section; end: number } | undefined {
  const { from, to } = sentence;
  let end = from;
  while (end < to && end - from <= MAX_HEADING_WORDS && sentence.wordAt(end)?.text !== ':') end++;
  const hasColon = sentence.wordAt(end)?.text === ':';
  if (end === from || (!hasColon && end < to)) return undefined;
  const title = sentence.slice(sentence.wordAt(from)?.text === '-' ? from + 1 : from, end);
  if (title.is(GRAMMAR.argumentHeadings)) return { section: 'arguments', end: end + 1 };
  if (title.is(GRAMMAR.resultHeadings)) return { section: 'returns', end: end + 1 };
  if (title.is(GRAMMAR.asideHeadings)) return { section: 'aside', end: end + 1 };
  return title.is(GRAMMAR.bodyHeadings) ? { section: 'body', end: end + 1 } : undefined;
}

function argumentOf(sentence: Span, section: Section): DocumentedArgument | undefined {
  const opening = sentence.wordAt(sentence.from)?.kind === 'mark' ? sentence.from + 1 : sentence.from;
  const isSphinx = sentence.wordAt(opening)?.text === 'param';
  if (section !== 'arguments' && !isSphinx) return undefined;
  const at = isSphinx ? opening + 1 : opening;
  if (!/^[:(-]$/.test(sentence.wordAt(at + 1)?.text ?? '')) return undefined;
  return { name: sentence.slice(at, at + 1), description: sentence.slice(at + 2) };
}

/** A line about the price may close a description, whatever heading came last. */
function isFootnote(sentence: Span): boolean {
  return (
    sentence.has(METERED.perUse) ||
    sentence.has(METERED.declarations) ||
    sentence.has(METERED.protocols) ||
    sentence.has(METERED.credits)
  );
}
