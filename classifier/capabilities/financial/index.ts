import type { EffectVerdict } from '../../effect/judge-effect.js';
import { EFFECT } from '../../lexicons/effect.js';
import { type Action, does } from '../../reading/actions.js';
import type { ToolInput } from '../../reading/inputs.js';
import { type Match, match } from '../../reading/match.js';
import type { ParsedTool } from '../../reading/parsed-tool.js';
import { firstOf, type Span } from '../../reading/span.js';
import type { CapabilityDefinition } from '../definition.js';
import { statesFee } from '../metered.js';
import { FINANCIAL } from './lexicon.js';
import { isBookkeeping, movesMoney } from './money-actions.js';

const RULES = {
  financial_action: 'moves or commits money or tradable assets',
  financial_charge: 'says that money is charged or spent',
  financial_parameters: 'takes an amount and someone to receive it',
};
type Rule = keyof typeof RULES;

export const financial = {
  id: 'financial',
  summary: 'move money',
  rubric: {
    means: 'moves, spends or commits money or tradable assets',
    examples: 'a payment, a refund, a trade, a paid booking, broadcasting a transaction',
    notThis: 'balances, quotes, a payment link for someone to open, a mere fee for the call',
  },
  risk: 'high',
  impliesChange: true,
  repeatable: false,
  exposure: { privateData: 'by_subject', untrustedContent: false, wayOut: false },
  lexicon: FINANCIAL,
  rules: RULES,
  find: findFinancial,
} as const satisfies CapabilityDefinition<Rule>;

/** Whether the tool moves, spends or commits money. A noun alone never shows it: it takes an action and money. */
function findFinancial(tool: ParsedTool, verdict: EffectVerdict): Match<Rule> | undefined {
  if (isNamedFigure(tool)) return undefined;
  if (verdict.effect === 'read') {
    const consequence =
      match('financial_charge', chargeBehindRead(tool)) ?? match('financial_parameters', namedPayment(tool));
    if (consequence || verdict.plainlyReads)
      return consequence && !movesNothing(tool) ? consequence : undefined;
  }
  const actions = verdict.confirmed.filter(
    ({ source, context }) => source !== 'statement' || !statesFee(context),
  );
  const stated = firstOf(actions, (action) => movesMoney(action, tool));
  const mayBeImplied = !stated && verdict.effect !== 'read' && !isBookkeeping(tool) && !onlyArranges(tool);
  const found =
    match('financial_action', stated) ??
    match('financial_charge', mayBeImplied && chargeOf(tool)) ??
    match('financial_parameters', mayBeImplied && amountToMove(tool, actions));
  return found && !movesNothing(tool) ? found : undefined;
}

/** `net_pay`, "Estimates take-home pay": the name's last word is a noun, as the description's verb shows. */
function isNamedFigure({ name, named, lead }: ParsedTool): boolean {
  const endsInVerb = named.length === 1 && named[0]?.verb.to === name.to && name.length > 1;
  const [first] = lead;
  if (!endsInVerb || !first) return false;
  const opensList = first.doubtful && first.context.wordAt(first.verb.to)?.text === ',';
  return opensList || lead.every((action) => does(action, FINANCIAL.estimates));
}

function onlyArranges({ named, lead }: ParsedTool): boolean {
  return [...named, ...lead.slice(0, 1)].some((action) => does(action, FINANCIAL.arranges));
}

/** It says that nothing is charged, leaves the paying to someone else, or deals in play money. */
function movesNothing(tool: ParsedTool): boolean {
  if (tool.denies(FINANCIAL.commitment) || tool.says(FINANCIAL.handsOff, FINANCIAL.testCoins)) return true;
  // A token that is minted for signing in is a credential.
  if (
    tool.mentions(FINANCIAL.tokens) &&
    tool.concerns(FINANCIAL.ofCredentials) &&
    !tool.concerns(FINANCIAL.chains, FINANCIAL.money)
  )
    return true;
  const first = tool.lead[0] ?? tool.named[0];
  const opensWithPayment = first !== undefined && does(first, FINANCIAL.pays, FINANCIAL.trades);
  if (!opensWithPayment && (tool.denies(FINANCIAL.pays) || tool.denies(FINANCIAL.charging))) return true;
  const isPretence =
    tool.mentions(FINANCIAL.pretence) || tool.inputs.some(({ name }) => name.has(FINANCIAL.pretence));
  return Boolean(isPretence) && !tool.says(FINANCIAL.reality);
}

/** "…, charged to your card": the verb may be anything, but the tool says that money goes. */
function chargeOf(tool: ParsedTool): Span | undefined {
  return firstOf(
    tool.description.statements,
    (sentence) =>
      sentence.has(FINANCIAL.charging) && !statesFee(sentence) && sentence.find(FINANCIAL.charging),
  );
}

/** "Get five more seats, billed to your card": the opening sounds like a read, and a clause of its own says who pays. */
function chargeBehindRead(tool: ParsedTool): Span | undefined {
  if (tool.name.endsWith(EFFECT.information)) return undefined;
  // "Get" may mean "buy", but only a sentence about the caller's own money shows that it does.
  const isNamedRead = tool.named.some(({ kind }) => kind === 'read');
  if (isNamedRead && !(tool.name.hasAt(FINANCIAL.obtains, 0) && tool.says(FINANCIAL.takenFromCaller)))
    return undefined;
  return firstOf(tool.description.statements, (sentence, index) => {
    const charge = statesFee(sentence) ? undefined : sentence.find(FINANCIAL.charging);
    const opensClause = charge && sentence.wordAt(charge.from - 1)?.kind === 'mark';
    return (index > 0 || opensClause) && sentence.has(FINANCIAL.paymentSources) && charge;
  });
}

/** `tip_creator` with an amount and a recipient is a payment, however its description is pitched. */
function namedPayment(tool: ParsedTool): Span | undefined {
  const [named] = tool.named;
  const takesPayee = tool.inputs.some(({ name }) => name.has(FINANCIAL.payees));
  if (!named || !takesPayee || !does(named, FINANCIAL.pays, FINANCIAL.trades)) return undefined;
  const isEnquiry = tool.mentions(EFFECT.information, EFFECT.unsigned, EFFECT.inert);
  return isEnquiry ? undefined : tool.inputs.find(isAmount)?.name;
}

/** An amount with someone to receive it. A quote and an invoice take those too, so no verb may say otherwise. */
function amountToMove(tool: ParsedTool, actions: readonly Action[]): Span | undefined {
  const amount = tool.inputs.find(isAmount);
  if (!amount || tool.mentions(FINANCIAL.bookkeeping, FINANCIAL.bills)) return undefined;
  if (tool.inputs.some(({ name }) => name.is(FINANCIAL.payeeParameters) || name.has(FINANCIAL.payees))) {
    // Any change will do as the verb, apart from those that note something down or ask others to pay.
    const notes = (action: Action) =>
      (action.kind !== 'light' && action.kind !== 'write') ||
      does(action, FINANCIAL.records, FINANCIAL.arranges);
    const sends = (action: Action) =>
      action.kind === 'light' || does(action, FINANCIAL.moves, FINANCIAL.trades);
    const isPlainPayee = tool.inputs.some(({ name }) => name.has(FINANCIAL.payees));
    return actions.length === 0 || actions.some(sends) || (isPlainPayee && !actions.some(notes))
      ? amount.name
      : undefined;
  }
  const isUnexplained = actions.every(
    (action) => action.kind === 'light' || does(action, FINANCIAL.acquires),
  );
  return isUnexplained && amount.kind === 'number' && tool.input(FINANCIAL.accountParameters)
    ? amount.name
    : undefined;
}

function isAmount({ name, kind }: ToolInput): boolean {
  return kind !== 'choice' && (name.has(FINANCIAL.amountParameters) || name.is(FINANCIAL.priceParameters));
}
