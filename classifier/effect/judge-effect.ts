import { EXEC } from '../capabilities/exec/lexicon.js';
import { FILESYSTEM } from '../capabilities/filesystem.js';
import { FINANCIAL } from '../capabilities/financial/lexicon.js';
import { EFFECT } from '../lexicons/effect.js';
import { type Action, does, phraseOf } from '../reading/actions.js';
import { type Match, match, withObject } from '../reading/match.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import { findIn, firstOf, type Span } from '../reading/span.js';
import type { Effect } from '../types.js';
import { confirmedActionsOf } from './confirmed-actions.js';
import { changes, isWeak, type Meaning, meaningOf } from './meaning.js';
import { subjectOf } from './subject.js';

export const EFFECT_RULES = {
  name_verb: 'is named for the action',
  described_action: 'describes the action',
  offered_action: 'offers the action as a choice',
  keeps_result: 'keeps what it makes',
  says_inert: 'says that it only reads or prepares',
  names_information: 'names information and no action',
  implied_by_capability: 'has a capability that changes things',
};
export type EffectRule = keyof typeof EFFECT_RULES;

export interface EffectVerdict {
  readonly effect: Effect;
  readonly match: Match<EffectRule> | undefined;
  /** The actions that the rest of the definition bears out. Capabilities are sought among these. */
  readonly confirmed: readonly Action[];
  /** The definition says that the tool reads; it was not merely inferred from the lack of a change. */
  readonly plainlyReads: boolean;
}

/** The strongest effect among the actions of the name, the description and any `action` parameter. */
export function judgeEffect(tool: ParsedTool): EffectVerdict {
  const confirmed = confirmedActionsOf(tool);
  const having = (meaning: Meaning) => confirmed.find((action) => meaningOf(action, tool) === meaning);
  const verdict = (
    effect: Effect,
    found: Match<EffectRule> | undefined,
    plainlyReads = false,
  ): EffectVerdict => {
    return { effect, match: found, confirmed, plainlyReads };
  };

  const removal = having('destructive');
  if (removal) return verdict('destructive', actionMatch(removal));
  const change = having('write');
  const inert = change && (unsignedResultOf(tool) ?? readOnlyClaimOf(tool, change));
  if (inert) return verdict('read', match('says_inert', inert), true);
  if (change) return verdict('write', actionMatch(change));
  const kept = keptResultOf(tool);
  if (kept) return verdict('write', match('keeps_result', kept));
  const look = having('read') ?? having('produce');
  if (look) return verdict('read', actionMatch(look), isPlain(look, tool));
  const subject = subjectOf(tool);
  return verdict(subject ? 'read' : 'unknown', match('names_information', subject));
}

/** Whether a verb leaves no doubt that the tool changes something. "Runs" and "triggers" do not. */
export function plainlyChanges({ confirmed }: EffectVerdict, tool: ParsedTool): boolean {
  return confirmed.some(
    (action) =>
      changes(action, tool) &&
      action.kind !== 'light' &&
      !does(action, EFFECT.starts) &&
      (action.source === 'name' || !isWeak(action) || action.verb.from === tool.lead[0]?.verb.from),
  );
}

function actionMatch(action: Action): Match<EffectRule> {
  if (action.source === 'choice') return { rule: 'offered_action', span: action.verb };
  if (action.source === 'name') return { rule: 'name_verb', span: action.verb };
  return { rule: 'described_action', span: phraseOf(action) };
}

/** Neither a light verb, nor an imperative from the middle of the description. */
function isPlain(action: Action, tool: ParsedTool): boolean {
  return (
    action.kind !== 'light' && (action.source === 'name' || action.thirdPerson || action === tool.lead[0])
  );
}

/** A transaction that is handed back for the caller to sign moves nothing, whatever the tool is called. */
function unsignedResultOf(tool: ParsedTool): Span | undefined {
  const unsigned = tool.mentions(EFFECT.unsigned);
  if (!unsigned || !tool.concerns(FINANCIAL.transactions, FINANCIAL.chains)) return undefined;
  const own = [...tool.lead, ...tool.later.filter(({ thirdPerson }) => thirdPerson)];
  return own.some((action) => does(action, EFFECT.signs)) ? undefined : unsigned;
}

/** "Read-only" outweighs "runs" or "sends", and no verb that plainly changes things. */
function readOnlyClaimOf(tool: ParsedTool, change: Action): Span | undefined {
  if (!isWeak(change)) return undefined;
  const limit = tool.mentions(EXEC.sql) && findIn(tool.description.sentences, EXEC.sqlOnlyReads);
  return tool.description.statements[0]?.find(EFFECT.inert) ?? limit;
}

/** A sign that a tool which otherwise reads leaves something behind: a saved file, a stored image. */
function keptResultOf(tool: ParsedTool): Span | undefined {
  const destination = tool.inputs.find(
    (input) =>
      input.kind === 'text' &&
      (input.name.endsWith(FILESYSTEM.outputParameters) ||
        (input.name.endsWith(FILESYSTEM.pathParameters) && input.description?.has(EFFECT.destinations))),
  );
  return destination?.name ?? findIn(tool.description.statements, EFFECT.saving) ?? storedProduct(tool);
}

function storedProduct(tool: ParsedTool): Span | undefined {
  if (tool.named[0]?.kind === 'read' || tool.lead[0]?.kind === 'read') return undefined;
  const product = firstOf(tool.actions, (action) => {
    if (action.kind !== 'produce') return undefined;
    if (does(action, EFFECT.makes)) return withObject(action, EFFECT.keptResults);
    return action.context.slice(action.verb.to).find(EFFECT.intoMedia)?.through(action.verb);
  });
  return product && !tool.mentions(EFFECT.inlineResults) ? product : undefined;
}
