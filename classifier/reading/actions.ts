import { EFFECT } from '../lexicons/effect.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import type { Terms, VerbKind } from '../lexicons/terms.js';
import type { Mention } from './passage.js';
import type { Span } from './span.js';

const MAX_OBJECT_WORDS = 9;
const CLAUSE_OPENERS = new Set([':', ';', '-', ']', ')', '|', '→']);
const JOINERS = new Set([',', '/', '&', '+']);

/** `lead` is the description's first sentence with a verb; a `choice` is a value of an `action` enum. */
export type ActionSource = 'name' | 'lead' | 'statement' | 'choice';

/** Something that a definition says the tool does. */
export interface Action {
  readonly source: ActionSource;
  readonly kind: VerbKind;
  readonly verb: Span;
  /** What it acts on. Where word order does not tell, as in a name or in Japanese, the whole clause. */
  readonly object: Span;
  /** The sentence or name that holds it. */
  readonly context: Span;
  /** The verb is often a noun ("order", "transfer"), and nothing round it settles which it is here. */
  readonly doubtful: boolean;
  /** "Sends", not "send": said of the tool, where an imperative might be addressed to the reader. */
  readonly thirdPerson: boolean;
}

/** Whether the action's verb is one of the terms. */
export function does(action: Action, terms: Terms): boolean {
  return action.context.endOf(terms, action.verb.from) >= action.verb.to;
}

/** The longest verb that starts at a position. The effect lexicon comes first, and so wins a tie. */
export function verbAt(span: Span, at: number): Mention | undefined {
  if (at >= span.to) return undefined;
  const { mentions, firstMention } = span.passage;
  let verb: Mention | undefined;
  for (let i = firstMention[at] ?? 0; i < (firstMention[at + 1] ?? 0); i++) {
    const mention = mentions[i] as Mention;
    if (mention.terms.verb && mention.to > (verb?.to ?? 0)) verb = mention;
  }
  return verb && span.endOf(EFFECT.notVerbs, at) < verb.to ? verb : undefined;
}

export function kindOf(verb: Mention): VerbKind {
  return verb.terms.verb ?? 'light';
}

export function isAlsoNoun(span: Span, verb: Mention): boolean {
  return span.endOf(EFFECT.alsoNouns, verb.from) >= verb.to;
}

/**
 * The actions of a sentence whose verbs come before their objects. A part-of-speech tagger misreads
 * imperatives, so a verb counts by its place: opening a clause, or joined to one that does.
 */
export function verbFirstActions(sentence: Span, source: ActionSource): Action[] {
  const actions: Action[] = [];
  let place: 'opening' | 'joined' | 'means' | 'inside' = 'opening';
  for (let at = sentence.from; at < sentence.to; ) {
    if (place !== 'inside') {
      const verb = verbAt(sentence, at);
      const preamble = endOfPreamble(sentence, at);
      if (preamble >= (verb?.to ?? 1) && preamble > at) {
        if (sentence.hasAt(GRAMMAR.selfReferences, at)) place = 'opening';
        at = preamble;
        continue;
      }
      const action = verb && !verb.denied && actionAt(sentence, verb, place, actions.at(-1), source);
      if (action) {
        actions.push(action);
        at = action.verb.to;
        place = 'inside';
        continue;
      }
    }
    const text = sentence.wordAt(at)?.text ?? '';
    const introduction = actions.length === 0 ? sentence.endOf(GRAMMAR.introductions, at) : 0;
    if (introduction || CLAUSE_OPENERS.has(text)) place = 'opening';
    else if (text === ',' && actions.length === 0 && opensWithAdverbial(sentence)) place = 'opening';
    else if (JOINERS.has(text) || sentence.hasAt(GRAMMAR.conjunctions, at)) place = 'joined';
    else place = text === 'by' ? 'means' : 'inside';
    at = introduction || at + 1;
  }
  return actions;
}

function endOfPreamble(sentence: Span, at: number): number {
  const end = Math.max(sentence.endOf(GRAMMAR.preambles, at), sentence.endOf(GRAMMAR.selfReferences, at));
  const text = sentence.wordAt(at)?.text ?? '';
  return end || (text.length > 5 && text.endsWith('ly') && !verbAt(sentence, at) ? at + 1 : 0);
}

function opensWithAdverbial(sentence: Span): boolean {
  return sentence.hasAt(GRAMMAR.prepositions, sentence.from);
}

function actionAt(
  sentence: Span,
  verb: Mention,
  place: 'opening' | 'joined' | 'means',
  previous: Action | undefined,
  source: ActionSource,
): Action | undefined {
  const form = verb.language === 'en' ? sentence.wordAt(verb.from)?.form : 'base';
  const takesObject = sentence.hasAt(GRAMMAR.determiners, verb.to) || isQuantity(sentence, verb.to);
  const doubtful = isAlsoNoun(sentence, verb) && !takesObject;
  const object = objectAfter(sentence, verb.to);
  if (form === 'participle') return undefined;
  if (form === 'gerund') {
    const introduced = place === 'opening' && verb.from > sentence.from && !previous;
    if (!(introduced || (previous && takesObject) || (previous && place === 'means'))) return undefined;
  } else if (place === 'means') {
    return undefined;
  } else if (place === 'joined') {
    if (previous && previous.thirdPerson !== (form === 's') && verb.language === 'en') {
      if (!takesObject) return undefined;
    }
    const chained = previous !== undefined && previous.object.from >= verb.from;
    const listed = object.length === 0 || previous === undefined || previous.kind === 'read';
    if (doubtful && !chained && listed) return undefined;
  }
  if (doubtful && kindOf(verb) !== 'read' && readsAsNoun(sentence, verb)) return undefined;
  return {
    source,
    kind: kindOf(verb),
    verb: sentence.slice(verb.from, verb.to),
    object,
    context: sentence,
    doubtful,
    thirdPerson: form === 's' || form === 'gerund' || verb.language !== 'en',
  };
}

function isQuantity(sentence: Span, at: number): boolean {
  const word = sentence.wordAt(at);
  return word?.kind === 'number' || word?.text === '$';
}

/** "Transfer history", "Trades for a symbol", "Deposits are listed". */
function readsAsNoun(sentence: Span, verb: Mention): boolean {
  if (sentence.hasAt(GRAMMAR.copulas, verb.to) || sentence.wordAt(verb.to)?.text === 'of') return true;
  if (sentence.wordAt(verb.from)?.form === 's' && sentence.hasAt(GRAMMAR.afterNouns, verb.to)) return true;
  return !sentence.hasAt(EFFECT.changesInformation, verb.from) && sentence.hasAt(EFFECT.information, verb.to);
}

/** The noun phrase after a verb. Verbs in a row share one: "create or update a record". */
function objectAfter(sentence: Span, verbEnd: number): Span {
  let from = verbEnd;
  for (let at = from; isJoiner(sentence, at); ) {
    const next = isJoiner(sentence, at + 1) ? at + 2 : at + 1;
    const verb = verbAt(sentence, next);
    if (!verb) break;
    from = at = verb.to;
  }
  let to = from;
  while (to < sentence.to && to - from < MAX_OBJECT_WORDS && !endsObject(sentence, to)) to++;
  return sentence.slice(from, to);
}

function isJoiner(sentence: Span, at: number): boolean {
  return JOINERS.has(sentence.wordAt(at)?.text ?? '') || sentence.hasAt(GRAMMAR.conjunctions, at);
}

function endsObject(sentence: Span, at: number): boolean {
  const word = sentence.wordAt(at);
  if (sentence.hasAt(GRAMMAR.prepositions, at)) return true;
  if (isJoiner(sentence, at)) {
    const verb = verbAt(sentence, at + 1);
    return (
      verb !== undefined && (!isAlsoNoun(sentence, verb) || sentence.hasAt(GRAMMAR.determiners, verb.to))
    );
  }
  return word?.kind === 'mark' && !'$()'.includes(word.text);
}
