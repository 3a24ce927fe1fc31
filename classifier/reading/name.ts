import { EFFECT } from '../lexicons/effect.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import type { Language } from '../lexicons/terms.js';
import { MAX_NAME_LENGTH } from '../text/split-name.js';
import { tokenizeName } from '../text/tokenize.js';
import { type Action, type ActionSource, isAlsoNoun, kindOf, verbAt } from './actions.js';
import { type Mention, readPassage, type TextPassage } from './passage.js';
import type { Span } from './span.js';
import { wordOf } from './vocabulary.js';

const GLUED_VERB = /^(get|list|create|delete|remove|update|send|search|read|write|add|set|run)([a-z]{3,})$/i;

export function readName(name: string, language?: Language): TextPassage {
  const tokens = tokenizeName(name.slice(0, MAX_NAME_LENGTH));
  return readPassage(
    name,
    tokens.some((token) => GLUED_VERB.test(token)) ? tokens.flatMap(unglue) : tokens,
    language,
  );
}

/** "sendmail" is two words; "settings" and "address" are not. */
function unglue(token: string): string | string[] {
  const [, verb, rest] = GLUED_VERB.exec(token) ?? [];
  if (!verb || !rest || wordOf(token).phrases.length > 0) return token;
  return wordOf(rest).phrases.length > 0 ? [verb, rest] : token;
}

/**
 * The actions in a name, whose verb may follow a vendor's prefix or come last.
 * @param lead The description's first action, which settles "list_delete" against "list_delete_requests".
 */
export function nameActions(name: Span, source: ActionSource, lead?: Action): Action[] {
  if (name.hasAt(EFFECT.questions, name.from)) return [];
  const verbs = candidateVerbs(name);
  const main = mainVerb(name, verbs, lead);
  if (!main) return [];
  const joined = verbs.filter(
    (verb) => verb.from > main.from && name.hasAt(GRAMMAR.conjunctions, verb.from - 1),
  );
  return [main, ...joined].map((verb) => ({
    source,
    kind: kindOf(verb),
    verb: name.slice(verb.from, verb.to),
    object: objectOf(name, verb),
    context: name,
    doubtful: isAlsoNoun(name, verb),
    thirdPerson: false,
  }));
}

function candidateVerbs(name: Span): Mention[] {
  const verbs: Mention[] = [];
  for (let at = name.from; at < name.to; ) {
    const verb = verbAt(name, at);
    if (verb && isVerbHere(name, verb)) verbs.push(verb);
    at = Math.max(verb?.to ?? 0, name.endOf(EFFECT.notVerbs, at), at + 1);
  }
  return verbs;
}

function isVerbHere(name: Span, verb: Mention): boolean {
  const form = verb.language === 'en' ? name.wordAt(verb.from)?.form : 'base';
  if (name.hasAt(GRAMMAR.prepositions, verb.from - 1)) return false;
  if (!isAlsoNoun(name, verb)) return form === 'base' || (form === 's' && verb.from === name.from);
  if (form !== 'base' || (verb.from > name.from && name.hasAt(EFFECT.returns, verb.from))) return false;
  if (kindOf(verb) === 'read' || name.hasAt(EFFECT.changesInformation, verb.from)) return true;
  const rest = name.slice(verb.to);
  if (rest.hasAt(EFFECT.information, rest.from)) return false;
  return (
    !rest.endsWith(EFFECT.information) || rest.has(GRAMMAR.prepositions) || rest.has(GRAMMAR.conjunctions)
  );
}

function mainVerb(name: Span, verbs: readonly Mention[], lead: Action | undefined): Mention | undefined {
  const [first] = verbs;
  const last = verbs.at(-1);
  if (!first || !last || first === last) return first;
  const sure = verbs.find((verb) => !isAlsoNoun(name, verb));
  if (sure === first) return first;
  const agreeing = lead && verbs.filter((verb) => kindOf(verb) === lead.kind);
  if (agreeing?.length) return sure && agreeing.includes(sure) ? sure : agreeing[0];
  if (kindOf(first) === 'read') return sure?.to === name.to ? sure : first;
  return sure ?? (kindOf(last) === 'read' && last.to === name.to ? last : first);
}

function objectOf(name: Span, verb: Mention): Span {
  let to = verb.to;
  while (to < name.to && !name.hasAt(GRAMMAR.prepositions, to)) to++;
  return to > verb.to ? name.slice(verb.to, to) : name.slice(name.from, verb.from);
}
