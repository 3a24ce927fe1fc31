import { EFFECT } from '../lexicons/effect.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import { type Action, type ActionSource, isAlsoNoun, kindOf, verbAt, verbFirstActions } from './actions.js';
import type { Mention } from './passage.js';
import type { Span } from './span.js';

/** What a sentence says the tool does, found by the word order of its language. */
export function actionsOf(sentence: Span, source: ActionSource): Action[] {
  const script = scriptOf(sentence);
  if (script === 'alphabet') {
    const actions = verbFirstActions(sentence, source);
    return sentence.passage.language === 'de' ? withGermanOrder(actions, sentence, source) : actions;
  }
  const pick = script === 'han' ? chineseVerbs : finalVerbs;
  const actions = clausesOf(sentence).flatMap((clause) =>
    pick(clause).map((verb) => clauseAction(verb, clause, sentence, source)),
  );
  const opensInEnglish = sentence.wordAt(sentence.from)?.kind === 'word';
  return actions.length === 0 && opensInEnglish ? verbFirstActions(sentence, source) : actions;
}

function scriptOf(sentence: Span): 'alphabet' | 'han' | 'syllable' {
  let script: 'alphabet' | 'han' = 'alphabet';
  for (let at = sentence.from; at < sentence.to; at++) {
    const kind = sentence.passage.words[at]?.kind;
    if (kind === 'syllable') return kind;
    if (kind === 'han') script = kind;
  }
  return script;
}

/** A German verb may come last, and its object anywhere. */
function withGermanOrder(actions: readonly Action[], sentence: Span, source: ActionSource): Action[] {
  const last = sentence.wordAt(sentence.to - 1)?.kind === 'mark' ? sentence.to - 2 : sentence.to - 1;
  const verb = actions.length === 0 && last >= sentence.from ? verbAt(sentence, last) : undefined;
  if (verb && !verb.denied) return [clauseAction(verb, sentence, sentence, source)];
  return actions.map((action) => ({ ...action, object: sentence.slice(action.verb.from + 1) }));
}

function clauseAction(verb: Mention, clause: Span, sentence: Span, source: ActionSource): Action {
  return {
    source,
    kind: kindOf(verb),
    verb: sentence.slice(verb.from, verb.to),
    object: clause,
    context: sentence,
    doubtful: false,
    thirdPerson: true,
  };
}

/** The parts between marks and conjunctions, without what stands in brackets. */
function clausesOf(sentence: Span): Span[] {
  const clauses: Span[] = [];
  let from = sentence.from;
  let bracketed = false;
  for (let at = from; at <= sentence.to; at++) {
    const word = sentence.wordAt(at);
    // 、 separates the items of a list in Chinese, and clauses in Japanese.
    const isBreak =
      word?.kind === 'mark' && (word.text !== '、' || sentence.wordAt(at - 1)?.kind === 'syllable');
    if (word && !isBreak && !sentence.hasAt(GRAMMAR.conjunctions, at)) continue;
    if (at > from && !bracketed) clauses.push(sentence.slice(from, at));
    if (word?.text === '(' || word?.text === ')') bracketed = word.text === '(';
    from = at + 1;
  }
  return clauses;
}

function verbsOf(clause: Span): Mention[] {
  const verbs: Mention[] = [];
  for (let at = clause.from; at < clause.to; ) {
    const verb = verbAt(clause, at);
    if (verb && !verb.denied && verb.language !== 'en') verbs.push(verb);
    at = Math.max(verb?.to ?? 0, clause.endOf(EFFECT.notVerbs, at), at + 1);
  }
  return verbs;
}

/** The first verb that modifies no noun. One that is also a noun yields to a later one: 支付状态查询. */
function chineseVerbs(clause: Span): Mention[] {
  if (clause.hasAt(GRAMMAR.adviceOpeners, clause.from)) return [];
  const verbs = verbsOf(clause).filter(
    (verb) =>
      !clause.hasAt(GRAMMAR.beforeModifiers, verb.from - 1) &&
      !clause.hasAt(GRAMMAR.afterModifiers, verb.to) &&
      !(isAlsoNoun(clause, verb) && namesInformation(clause, verb)),
  );
  const [first] = verbs;
  if (!first) return [];
  const reading = isAlsoNoun(clause, first) && verbs.find((verb) => kindOf(verb) === 'read');
  if (reading) return [reading];
  // "Call the interface to delete a file": a light verb only leads to the real one.
  return kindOf(first) === 'light' ? verbs.slice(0, 2) : [first];
}

/** 支付状态, 提现和转账的手续费. */
function namesInformation(clause: Span, verb: Mention): boolean {
  if (clause.hasAt(EFFECT.changesInformation, verb.from)) return false;
  const isListed = clause.hasAt(GRAMMAR.nounJoiners, verb.to);
  return clause.hasAt(EFFECT.information, verb.to) || (isListed && clause.endsWith(EFFECT.information));
}

/** Japanese and Korean verbs carry an ending, or close a heading: ファイルの削除. */
function finalVerbs(clause: Span): Mention[] {
  const verbs = verbsOf(clause).filter((verb) => !clause.hasAt(GRAMMAR.afterModifiers, verb.to));
  const last = verbs.findLast(
    (verb) =>
      verb.to >= clause.to ||
      clause.hasAt(GRAMMAR.verbEndings, verb.to) ||
      clause.wordAt(verb.to - 1)?.kind === 'syllable',
  );
  if (!last) return [];
  // "送金を実行します": the noun before a light verb is the action.
  const before = verbs[verbs.indexOf(last) - 1];
  const isLinked = before && (last.from - before.to <= 1 || clause.hasAt(GRAMMAR.verbLinks, before.to));
  const isCarried = kindOf(last) === 'light' || clause.hasAt(GRAMMAR.verbLinks, before?.to ?? -1);
  return before && isLinked && isCarried ? [before, last] : [last];
}
