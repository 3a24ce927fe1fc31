import { FINANCIAL } from '../capabilities/financial/lexicon.js';
import { MESSAGING } from '../capabilities/messaging.js';
import { statesFee } from '../capabilities/metered.js';
import { EFFECT } from '../lexicons/effect.js';
import { type Action, does, isAfterthought } from '../reading/actions.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import type { Span } from '../reading/span.js';
import { changes, isWeak } from './meaning.js';
import { hasPayload, namesInformation, subjectOf } from './subject.js';

/** A longer sentence may tell more after its empty verb: "Runs it in the sandbox". */
const MAX_EMPTY_WORDS = 4;

/** The actions that the rest of the definition bears out: no nouns, sales pitches or steps of a read. */
export function confirmedActionsOf(tool: ParsedTool): Action[] {
  const isChange = (action: Action) => changes(action, tool);
  const named = tool.named.filter((action) => !isChange(action) || nameStands(action, tool));
  const nameReads = named.length > 0 && !named.some(isChange);
  const lead = tool.lead.filter((action) => !isChange(action) || leadStands(action, tool, nameReads));
  const stated = [...named, ...lead];
  const onlyReads = stated.length > 0 && !stated.some(isChange);
  const later = tool.later.filter((action) => laterStands(action, tool, onlyReads));
  const choicesAreFilters = nameReads && named.some(({ kind }) => kind === 'read');
  const isCalculator = tool.choices.some(({ verb }) => verb.is(EFFECT.arithmetic));
  return [...stated, ...(choicesAreFilters || isCalculator ? [] : tool.choices), ...later];
}

/** A name's word that may be a noun gives way to a description that says otherwise. */
function nameStands(action: Action, tool: ParsedTool): boolean {
  if (!action.doubtful && action.kind !== 'light') return true;
  const [lead] = tool.lead;
  const repeats = (span: Span) => span.wordAt(span.from)?.stem === action.verb.wordAt(action.verb.from)?.stem;
  // The description gives the same verb its sense: `drop`, "Drop files onto an element".
  if (lead && repeats(lead.verb) && lead.verb.length > action.verb.length) return false;
  if (saysNothing(action) && tool.lead.every(saysNothing)) return false;
  const takesPayload = action.verb.from === 0 && hasPayload(tool);
  if (!lead) return tool.description.statements.length === 0 || takesPayload || !subjectOf(tool);
  if (tool.lead.some((other) => changes(other, tool) && (other === lead || !isWeak(other)))) return true;
  // "Returns the receipt" is what a write says too.
  return action.kind !== 'light' && takesPayload && does(lead, EFFECT.returns);
}

/** Whether a change in the description's first sentence with a verb is what the tool is for. */
function leadStands(action: Action, tool: ParsedTool, nameReads: boolean): boolean {
  if (tool.named.some((named) => !named.doubtful && changes(named, tool))) return true;
  if (saysNothing(action) && action.context.length <= MAX_EMPTY_WORDS) return false;
  if (
    !nameReads &&
    action.thirdPerson &&
    does(action, FINANCIAL.places) &&
    action.object.has(FINANCIAL.payments)
  )
    return true;
  const [first = action] = tool.lead;
  if (!changes(first, tool)) return standsAfterRead(action, nameReads);
  if (nameReads || (tool.named.length === 0 && namesInformation(tool)))
    return standsAgainstName(action, tool);
  if (tool.named.length === 0 && isPitch(action, tool)) return false;
  // Well into a description that began with no verb, "handles" or "paste" is an aside.
  const isAside = isWeak(action) && (action.kind === 'light' || !action.thirdPerson);
  return !isAside || tool.named.length > 0 || action.context === tool.description.statements[0];
}

/** `do_it`, "Handles the request". */
function saysNothing({ kind, object }: Action): boolean {
  return kind === 'light' && (object.length === 0 || object.is(EFFECT.emptyObjects));
}

/** "Stake smarter. Ranks vaults by yield." */
function isPitch(action: Action, tool: ParsedTool): boolean {
  if (action.thirdPerson || !does(action, FINANCIAL.pays, FINANCIAL.trades) || hasPayload(tool)) return false;
  return tool.later.some(
    (other) => other.thirdPerson && other.kind === 'read' && !does(other, EFFECT.returns),
  );
}

/** "Fetches a page and saves it" writes; "fetches a page and removes the ads" does not. */
function standsAfterRead(action: Action, nameReads: boolean): boolean {
  if (does(action, EFFECT.sideEffects)) return true;
  if (isWeak(action) || (does(action, FINANCIAL.trades) && statesFee(action.context))) return false;
  // "Gets the credits: cast and crew."
  if (action.doubtful && action.context.wordAt(action.verb.from - 1)?.text === ':') return false;
  if (!nameReads) return true;
  const isAlphabetic = action.verb.wordAt(action.verb.from)?.kind === 'word';
  const isClear = isAlphabetic && !action.doubtful && (action.object.length > 0 || !action.thirdPerson);
  return action.kind === 'write' && isClear;
}

/** The name says that the tool reads, and the description that it changes something. */
function standsAgainstName(action: Action, tool: ParsedTool): boolean {
  const nameKind = tool.named[0]?.kind;
  if (isWeak(action))
    return (nameKind === 'light' || nameKind === 'produce') && does(action, EFFECT.delivers);
  if (nameKind === 'light') return true;
  // "Refunds issued this month" and "Refund and change fees" open with a noun.
  if (does(action, FINANCIAL.pays) && action.context.hasAt(FINANCIAL.afterNouns, action.verb.to))
    return false;
  if (action.thirdPerson) return !action.doubtful || (action.object.length > 0 && nameKind !== undefined);
  // An imperative may be a sales pitch, which a plain statement of what the tool does then corrects.
  return !action.doubtful && !tool.later.some((other) => other.thirdPerson && other.kind === 'read');
}

/** Later sentences hold advice and detail; only what they plainly say of the tool counts. */
function laterStands(action: Action, tool: ParsedTool, onlyReads: boolean): boolean {
  if (action.kind === 'destructive' && listsActions(tool)) return !action.doubtful || action.thirdPerson;
  if (!action.thirdPerson) return false;
  if (!onlyReads) return action.kind !== 'destructive';
  if (action.doubtful) return false;
  if (does(action, EFFECT.sideEffects)) return true;
  if (statesFee(action.context)) return false;
  if (does(action, FINANCIAL.pays, FINANCIAL.trades, FINANCIAL.remits) && action.object.has(FINANCIAL.money))
    return true;
  const isOutward = does(action, FINANCIAL.pays, MESSAGING.contacts, MESSAGING.sends, EFFECT.wrecks);
  return isOutward && isAfterthought(action);
}

/** Whether the description may list the actions of a tool that has several. */
function listsActions(tool: ParsedTool): boolean {
  if (tool.choices.length > 0) return false;
  const takesAction = tool.inputs.some((input) => input.required && input.name.is(EFFECT.actionParameters));
  return takesAction || tool.name.has(EFFECT.manages);
}
