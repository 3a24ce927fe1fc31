import { EFFECT } from '../../lexicons/effect.js';
import { EXEC } from '../../lexicons/exec.js';
import { FINANCIAL } from '../../lexicons/financial.js';
import { type Action, does, phraseOf } from '../../reading/actions.js';
import type { Reading } from '../../reading/reading.js';
import { findIn, type Span } from '../../reading/span.js';
import type { Effect } from '../../types.js';
import { type Match, match } from '../match.js';
import { deedsOf } from './deeds.js';
import { keptResultOf } from './kept-result.js';
import { changes, isWeak, type Meaning, meaningOf } from './meaning.js';
import { subjectOf } from './subject.js';

export interface EffectVerdict {
  readonly effect: Effect;
  readonly match: Match | undefined;
  /** The actions that the rest of the definition bears out. Capabilities are sought among these. */
  readonly deeds: readonly Action[];
  /** The definition says that the tool reads; it was not merely inferred from the lack of a change. */
  readonly plainlyReads: boolean;
}

/** The strongest effect among the actions of the name, the description and any `action` parameter. */
export function judgeEffect(tool: Reading): EffectVerdict {
  const deeds = deedsOf(tool);
  const having = (meaning: Meaning) => deeds.find((action) => meaningOf(action, tool) === meaning);
  const verdict = (effect: Effect, found: Match | undefined, plainlyReads = false): EffectVerdict => {
    return { effect, match: found, deeds, plainlyReads };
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
export function plainlyChanges({ deeds }: EffectVerdict, tool: Reading): boolean {
  return deeds.some(
    (action) =>
      changes(action, tool) &&
      action.kind !== 'light' &&
      !does(action, EFFECT.starts) &&
      (action.source === 'name' || !isWeak(action) || action.verb.from === tool.lead[0]?.verb.from),
  );
}

function actionMatch(action: Action): Match {
  if (action.source === 'choice') return { rule: 'offered_action', span: action.verb };
  if (action.source === 'name') return { rule: 'name_verb', span: action.verb };
  return { rule: 'described_action', span: phraseOf(action) };
}

/** Neither a light verb, nor an imperative from the middle of the description. */
function isPlain(action: Action, tool: Reading): boolean {
  return (
    action.kind !== 'light' && (action.source === 'name' || action.thirdPerson || action === tool.lead[0])
  );
}

/** A transaction that is handed back for the caller to sign moves nothing, whatever the tool is called. */
function unsignedResultOf(tool: Reading): Span | undefined {
  const unsigned = tool.mentions(EFFECT.unsigned);
  if (!unsigned || !tool.concerns(FINANCIAL.transactions, FINANCIAL.chains)) return undefined;
  const own = [...tool.lead, ...tool.later.filter(({ thirdPerson }) => thirdPerson)];
  return own.some((action) => does(action, EFFECT.signs)) ? undefined : unsigned;
}

/** "Read-only" outweighs "runs" or "sends", and no verb that plainly changes things. */
function readOnlyClaimOf(tool: Reading, change: Action): Span | undefined {
  if (!isWeak(change)) return undefined;
  const limit = tool.mentions(EXEC.sql) && findIn(tool.description.sentences, EXEC.sqlOnlyReads);
  return tool.description.statements[0]?.find(EFFECT.inert) ?? limit;
}
