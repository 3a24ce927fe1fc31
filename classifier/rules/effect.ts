import { EFFECT } from '../lexicons/effect.js';
import { FILESYSTEM } from '../lexicons/filesystem.js';
import { GRAMMAR } from '../lexicons/grammar.js';
import { type Action, does } from '../reading/actions.js';
import type { Reading } from '../reading/reading.js';
import { findIn, firstOf, type Span } from '../reading/span.js';
import type { Effect } from '../types.js';
import { type Match, match } from './match.js';

type Meaning = 'read' | 'produce' | 'write' | 'destructive';

export interface EffectVerdict {
  readonly effect: Effect;
  readonly match: Match | undefined;
  /** The actions that the rest of the definition bears out. Capabilities are sought among these. */
  readonly deeds: readonly Action[];
  /** A verb says that the tool reads; it was not merely inferred from the lack of one. */
  readonly plainlyReads: boolean;
}

/** Weighs the actions of the name, the description and any `action` parameter against each other. */
export function judgeEffect(tool: Reading): EffectVerdict {
  const deeds = deedsOf(tool);
  const having = (meaning: Meaning) => deeds.find((action) => meaningOf(action, tool) === meaning);
  const verdict = (effect: Effect, found: Match | undefined, plainlyReads = false) => ({
    effect,
    match: found,
    deeds,
    plainlyReads,
  });

  const removal = having('destructive');
  if (removal) return verdict('destructive', actionMatch(removal));
  const change = having('write');
  const inert = inertClaimOf(tool, change);
  if (inert) return verdict('read', match('says_inert', inert), true);
  if (change) return verdict('write', actionMatch(change));

  const product = having('produce');
  const kept = keptResultOf(tool, product);
  if (kept) return verdict('write', kept);
  const look = having('read') ?? product;
  if (look) return verdict('read', actionMatch(look), look.kind !== 'light');
  const subject = subjectOf(tool);
  return verdict(subject ? 'read' : 'unknown', match('names_information', subject));
}

function actionMatch({ source, verb, object }: Action): Match {
  if (source === 'choice') return { rule: 'offered_action', span: verb };
  if (source === 'name') return { rule: 'name_verb', span: verb };
  return { rule: 'described_action', span: object.length > 0 ? verb.through(object) : verb };
}

function meaningOf(action: Action, tool: Reading): Meaning {
  if (action.kind === 'light') {
    if (action.object.has(EFFECT.inquiries) || does(action, EFFECT.leaningToRead)) return 'read';
    return 'write';
  }
  if (action.kind !== 'write') return action.kind;
  if (action.verb.is(EFFECT.sums) && isArithmetic(tool)) return 'read';
  const isPassing = action.source !== 'name' && does(action, EFFECT.incidental);
  return isPassing && action.object.has(EFFECT.passingResults) ? 'produce' : 'write';
}

function isArithmetic(tool: Reading): boolean {
  const isNumeric = tool.inputs.length > 0 && tool.inputs.every((input) => input.kind === 'number');
  return (isNumeric && tool.name.length === 1) || tool.lead[0]?.object.has(EFFECT.arithmetic) === true;
}

function changes(action: Action, tool: Reading): boolean {
  const meaning = meaningOf(action, tool);
  return meaning === 'write' || meaning === 'destructive';
}

function deedsOf(tool: Reading): Action[] {
  const named = tool.named.filter((action) => isBorneOut(action, tool));
  const nameReads = named.length > 0 && !named.some((action) => changes(action, tool));
  const firmly = nameReads && named.some(({ kind }) => kind === 'read');
  const lead = tool.lead.filter((action) => !changes(action, tool) || outweighs(action, tool, nameReads));
  const anyChange = [...named, ...lead].some((action) => changes(action, tool));
  const reads = !anyChange && named.length + lead.length > 0;
  const later = tool.later.filter((action) => addsTo(action, tool, reads));
  const offered = firmly || isCalculator(tool) ? [] : tool.choices;
  return [...named, ...lead, ...offered, ...later];
}

function isCalculator(tool: Reading): boolean {
  return tool.choices.some((choice) => choice.verb.is(EFFECT.arithmetic));
}

/** A name's word that may be a noun gives way to a description that says otherwise. */
function isBorneOut(action: Action, tool: Reading): boolean {
  if (!changes(action, tool) || !(action.doubtful || action.kind === 'light')) return true;
  const [lead] = tool.lead;
  if (!lead)
    return (
      action.verb.from === 0 || subjectOf(tool) === undefined || tool.description.statements.length === 0
    );
  if (tool.lead.some((other) => changes(other, tool))) return true;
  // "Returns the receipt" is what a write says too.
  return action.kind !== 'light' && action.verb.from === 0 && does(lead, EFFECT.returns) && hasPayload(tool);
}

/** Whether a change that the description opens with stands, though the name may say that the tool reads. */
function outweighs(action: Action, tool: Reading, nameReads: boolean): boolean {
  const [first] = tool.lead;
  const followsRead = first !== undefined && first !== action && !changes(first, tool);
  const isWeak = action.kind === 'light' || does(action, EFFECT.incidental);
  if (followsRead && !tool.named.some((named) => changes(named, tool))) {
    return nameReads
      ? does(action, EFFECT.sideEffects) || (!isWeak && !action.doubtful && action.kind === 'write')
      : !isWeak || does(action, EFFECT.sideEffects);
  }
  if (!nameReads)
    return !(action.doubtful && tool.named.length === 0 && tool.name.endsWith(EFFECT.information));
  if (isWeak)
    return (
      tool.named[0]?.kind === 'light' || (tool.named[0]?.doubtful === true && tool.named[0].kind !== 'read')
    );
  if (action.thirdPerson) return !action.doubtful || action.object.length > 0;
  // An imperative may be a sales pitch, which a plain statement of what the tool does then corrects.
  return !action.doubtful && !tool.later.some((other) => other.thirdPerson && other.kind === 'read');
}

/** Later sentences hold advice and detail; only what they plainly say of the tool counts. */
function addsTo(action: Action, tool: Reading, reads: boolean): boolean {
  if (!action.thirdPerson) return action.kind === 'destructive' && offersActions(tool) && !action.doubtful;
  if (reads) return action.kind === 'write' && does(action, EFFECT.sideEffects);
  return action.kind !== 'destructive' || offersActions(tool);
}

/** Whether the description may list the actions of a tool that has several. */
function offersActions(tool: Reading): boolean {
  if (tool.choices.length > 0) return false;
  return (
    tool.name.has(EFFECT.manages) ||
    tool.inputs.some((input) => input.name.is(EFFECT.actionParameters) && input.required)
  );
}

function hasPayload(tool: Reading): boolean {
  return tool.input(EFFECT.payloads) !== undefined;
}

/** "Unsigned" and "read-only" outweigh a verb that builds or runs, and no verb that plainly changes things. */
function inertClaimOf(tool: Reading, change: Action | undefined): Span | undefined {
  if (!change) return undefined;
  const unsigned = tool.mentions(EFFECT.unsigned);
  if (unsigned && !tool.lead.some((action) => does(action, EFFECT.signs))) return unsigned;
  const isWeak = change.kind === 'light' || (change.source !== 'name' && does(change, EFFECT.incidental));
  return isWeak ? tool.description.statements[0]?.find(EFFECT.inert) : undefined;
}

function keptResultOf(tool: Reading, product: Action | undefined): Match | undefined {
  const destination = tool.inputs.find(
    (input) => input.kind === 'text' && input.name.endsWith(FILESYSTEM.outputParameters),
  );
  if (destination) return match('keeps_result', destination.name);
  const saving = findIn(tool.description.statements, EFFECT.saving);
  if (saving) return match('keeps_result', saving);
  if (!product || tool.named[0]?.kind === 'read') return undefined;
  const products = [...tool.named, ...tool.lead].filter(({ kind }) => kind === 'produce');
  if (tool.mentions(EFFECT.inlineResults)) return undefined;
  return match(
    'keeps_result',
    firstOf(products, (action) => action.object.find(EFFECT.keptResults)?.through(action.verb)),
  );
}

/** A definition with no verb, which names information and takes nothing to store, describes what it returns. */
function subjectOf(tool: Reading): Span | undefined {
  const [opening] = tool.description.statements;
  const named = tool.name.endsWith(EFFECT.information) ? tool.name : undefined;
  if (!opening) return hasPayload(tool) ? undefined : named;
  if (named) return named;
  // An unknown word before "the" is a verb, and may do anything.
  if (
    opening.hasAt(GRAMMAR.determiners, opening.from + 1) &&
    !opening.hasAt(GRAMMAR.questionWords, opening.from)
  )
    return undefined;
  const information = opening.find(EFFECT.information) ?? tool.input(EFFECT.lookupParameters)?.name;
  if (information) return information;
  const isEnglishPhrase = opening.passage.language === 'en' && opening.length > 3;
  return isEnglishPhrase && !hasPayload(tool) ? opening : undefined;
}
