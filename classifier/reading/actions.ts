import { EFFECT } from '../lexicons/effect.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import type { Terms, VerbKind } from '../lexicons/terms.js';
import type { Mention } from './passage.js';
import type { Span } from './span.js';

const MAX_OBJECT_WORDS = 9;
const CLAUSE_OPENERS = new Set([':', ';', '-', ']', ')', '|', '→']);
const JOINERS = new Set([',', '/', '&', '+']);

/** Where a verb may stand: first in its clause, after "and" or a comma, or after "by". */
type Place = 'opening' | 'joined' | 'means';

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

/** Whether the action's verb is among any of the terms. */
export function does({ context, verb }: Action, ...lists: Terms[]): boolean {
  // In an alphabet "set up" is still a kind of "set"; 支付宝 is no kind of 支付.
  const shortest = verb.wordAt(verb.from)?.kind === 'word' ? verb.from + 1 : verb.to;
  return lists.some((terms) => context.endOf(terms, verb.from) >= shortest);
}

/** "Also emails a copy": an action beside the one that the tool is named for. */
export function isAfterthought({ context, verb, thirdPerson }: Action): boolean {
  return thirdPerson && context.slice(verb.from - 3, verb.from).has(GRAMMAR.additions);
}

/** The verb with its object, as evidence quotes them. */
export function phraseOf({ verb, object }: Action): Span {
  return object.length > 0 ? verb.through(object) : verb;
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
  let place: Place | undefined = 'opening';
  let otherSubject = sentence.hasAt(GRAMMAR.determiners, sentence.from);
  for (let at = sentence.from; at < sentence.to; ) {
    const verb = place && verbAt(sentence, at);
    const preamble = place ? endOfPreamble(sentence, at) : 0;
    if (preamble > at && preamble >= (verb?.to ?? 0)) {
      if (sentence.hasAt(GRAMMAR.selfReferences, at)) place = 'opening';
      at = preamble;
      continue;
    }
    if (place === 'opening' && at > sentence.from) otherSubject = false;
    const action = place && verb && !verb.denied && actionAt(sentence, verb, place, actions.at(-1), source);
    if (action && (!otherSubject || resumes(action, actions.at(-1)))) {
      actions.push(action);
      at = action.verb.to;
      place = undefined;
      continue;
    }
    const introduction = actions.length === 0 ? sentence.endOf(GRAMMAR.introductions, at) : 0;
    place = introduction ? 'opening' : placeAfter(sentence, at, actions.length === 0);
    otherSubject ||= !introduction && opensSubclause(sentence, at);
    at = introduction || at + 1;
  }
  return actions;
}

function placeAfter(sentence: Span, at: number, isFirst: boolean): Place | undefined {
  const text = sentence.wordAt(at)?.text ?? '';
  if (CLAUSE_OPENERS.has(text) || text === 'but') return 'opening';
  // "Given a ticker, returns its price."
  if (text === ',' && isFirst && sentence.hasAt(GRAMMAR.prepositions, sentence.from)) return 'opening';
  if (isJoiner(sentence, at)) return 'joined';
  return text === 'by' ? 'means' : undefined;
}

function opensSubclause(sentence: Span, at: number): boolean {
  if (sentence.hasAt(GRAMMAR.subordinators, at)) return true;
  const infinitive = sentence.wordAt(at)?.text === 'to' ? verbAt(sentence, at + 1) : undefined;
  return infinitive !== undefined && !isAlsoNoun(sentence, infinitive);
}

/** "Finds the file that matches and deletes it": the tool is the subject again. */
function resumes(action: Action, previous: Action | undefined): boolean {
  const { context, verb } = action;
  return previous?.thirdPerson === true && context.wordAt(verb.from)?.form === 's' && !action.doubtful;
}

function endOfPreamble(sentence: Span, at: number): number {
  const end = Math.max(sentence.endOf(GRAMMAR.preambles, at), sentence.endOf(GRAMMAR.selfReferences, at));
  const text = sentence.wordAt(at)?.text ?? '';
  return end || (text.length > 5 && text.endsWith('ly') && !verbAt(sentence, at) ? at + 1 : 0);
}

function actionAt(
  sentence: Span,
  verb: Mention,
  place: Place,
  previous: Action | undefined,
  source: ActionSource,
): Action | undefined {
  const form = verb.language === 'en' ? sentence.wordAt(verb.from)?.form : 'base';
  const takesObject = sentence.hasAt(GRAMMAR.determiners, verb.to) || isQuantity(sentence, verb.to);
  const isMarked = form === 's' && sentence.hasAt(GRAMMAR.additions, verb.from - 1);
  const doubtful = isAlsoNoun(sentence, verb) && !takesObject && !isMarked;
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
    if (doubtful && !chained && !namesValue(object)) return undefined;
  }
  if (doubtful && kindOf(verb) !== 'read' && readsAsNoun(sentence, verb)) return undefined;
  // "Payouts, refunds and fees" is a list; "Creates, updates or deletes a page" is not.
  if (
    doubtful &&
    form === 's' &&
    !previous &&
    sentence.wordAt(verb.to)?.text === ',' &&
    !hasSureVerb(sentence.slice(verb.to, object.from))
  )
    return undefined;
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

/** An object in capitals is no item of a list of nouns: "and transfer USDC". */
function namesValue(object: Span): boolean {
  return (
    object.length > 0 &&
    /^[A-Z]{3,4}$/.test(object.passage.tokens[object.from] ?? '') &&
    object.wordAt(object.from)?.text !== 'id'
  );
}

function hasSureVerb(span: Span): boolean {
  return span.mentions().some((mention) => mention.terms.verb && !isAlsoNoun(span, mention));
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
  // "Runs the given command": after an article it is an adjective.
  if (sentence.hasAt(GRAMMAR.prepositions, at))
    return word?.text !== 'given' || !sentence.hasAt(GRAMMAR.determiners, at - 1);
  if (isJoiner(sentence, at)) {
    const verb = verbAt(sentence, at + 1);
    return (
      verb !== undefined && (!isAlsoNoun(sentence, verb) || sentence.hasAt(GRAMMAR.determiners, verb.to))
    );
  }
  return word?.kind === 'mark' && !'$()'.includes(word.text);
}
