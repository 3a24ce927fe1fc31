import { FINANCIAL } from '../lexicons/financial.js';
import { METERED } from '../lexicons/metered.js';
import { type Action, does } from '../reading/actions.js';
import type { Reading } from '../reading/reading.js';
import { firstOf, type Span } from '../reading/span.js';
import type { EffectVerdict } from './effect.js';
import { type Match, match, withObject } from './match.js';

/** Whether the tool moves, spends or commits money. A noun alone never shows it: it takes an action and money. */
export function findFinancial(tool: Reading, verdict: EffectVerdict): Match | undefined {
  if (verdict.plainlyReads || verdict.match?.rule === 'says_inert') return undefined;
  const actions = verdict.deeds.filter((action) => action.source !== 'statement' || !isFee(action.context));
  const found =
    match(
      'financial_action',
      firstOf(actions, (action) => movesMoney(action, tool)),
    ) ??
    match('financial_charge', verdict.effect !== 'read' && chargeOf(tool)) ??
    match('financial_parameters', verdict.effect !== 'read' && amountForPayee(tool, actions));
  return found && !movesNothing(tool) ? found : undefined;
}

function movesNothing(tool: Reading): boolean {
  if (tool.denies(FINANCIAL.commitment)) return true;
  const isReal = tool.says(FINANCIAL.reality) !== undefined;
  return (
    !isReal &&
    (tool.mentions(FINANCIAL.pretence) ?? tool.inputs.find(({ name }) => name.has(FINANCIAL.pretence))) !==
      undefined
  );
}

/** A sentence about the price of the call itself. */
function isFee(sentence: Span): boolean {
  return sentence.has(METERED.perUse) || sentence.has(METERED.credits) || sentence.has(METERED.declarations);
}

function movesMoney(action: Action, tool: Reading): Span | undefined {
  const { verb, object } = action;
  const phrase = object.length > 0 && action.source !== 'name' ? verb.through(object) : verb;
  if (action.source === 'name' && isBookkeeping(tool)) return undefined;
  if (does(action, FINANCIAL.pays)) {
    const isNoun =
      action.doubtful && object.endsWith(FINANCIAL.paperwork) && !object.endsWith(FINANCIAL.positions);
    return isNoun || object.has(FINANCIAL.figurative) ? undefined : phrase;
  }
  if (does(action, FINANCIAL.trades) && tradesValue(action, tool)) return phrase;
  if (action.context.has(FINANCIAL.bookkeeping) || isBookkeeping(tool)) return undefined;
  return (
    (does(action, FINANCIAL.moves) ? movedMoney(action, tool) : undefined) ??
    (does(action, FINANCIAL.commits) ? commitment(action, tool) : undefined) ??
    (does(action, FINANCIAL.acquires) && isPaidFor(action, tool) ? phrase : undefined)
  );
}

function isBookkeeping(tool: Reading): boolean {
  const [lead] = tool.lead;
  if (tool.name.has(FINANCIAL.bookkeeping) && !tool.name.has(FINANCIAL.acquires)) return true;
  if (!lead || tool.lead.some((action) => does(action, FINANCIAL.pays) || does(action, FINANCIAL.trades)))
    return false;
  return does(lead, FINANCIAL.records) || lead.object.has(FINANCIAL.bookkeeping);
}

function dealsInMoney(tool: Reading): boolean {
  return (
    tool.concerns(FINANCIAL.money) ||
    tool.concerns(FINANCIAL.chains) ||
    tool.concerns(FINANCIAL.commerce) ||
    tool.concerns(FINANCIAL.payments)
  );
}

function tradesValue(action: Action, tool: Reading): boolean {
  const { object } = action;
  if (object.has(FINANCIAL.money) || object.has(FINANCIAL.payments)) return true;
  if (object.has(FINANCIAL.otherGoods)) return false;
  if (object.has(FINANCIAL.assets) && does(action, FINANCIAL.tradesAssets)) return true;
  return dealsInMoney(tool) || (does(action, FINANCIAL.deals) && tool.concerns(FINANCIAL.markets));
}

function movedMoney(action: Action, tool: Reading): Span | undefined {
  if (action.kind === 'read' || action.kind === 'produce') return undefined;
  const money = withObject(action, FINANCIAL.money, FINANCIAL.paperwork);
  if (money) return does(action, FINANCIAL.notes) && !action.object.has(FINANCIAL.funds) ? undefined : money;
  const asset = withObject(action, FINANCIAL.assets, FINANCIAL.paperwork);
  if (!asset || does(action, FINANCIAL.notes)) return undefined;
  return tool.concerns(FINANCIAL.chains) ||
    tool.concerns(FINANCIAL.money) ||
    tool.input(FINANCIAL.amountParameters)
    ? asset
    : undefined;
}

function commitment(action: Action, tool: Reading): Span | undefined {
  const object = (terms: Parameters<typeof withObject>[1]) => withObject(action, terms, FINANCIAL.paperwork);
  const position = object(FINANCIAL.positions);
  if (position && (tool.concerns(FINANCIAL.markets) || action.object.has(FINANCIAL.payments)))
    return position;
  if (does(action, FINANCIAL.notes)) return undefined;
  const payment = object(FINANCIAL.payments);
  if (payment)
    return action.kind === 'destructive' && !action.object.has(FINANCIAL.positions) ? undefined : payment;
  const deal = object(FINANCIAL.deals);
  if (
    deal &&
    (dealsInMoney(tool) || tool.concerns(FINANCIAL.markets) || action.object.has(FINANCIAL.plainDeals))
  )
    return deal;
  const transaction = does(action, FINANCIAL.broadcasts) && object(FINANCIAL.transactions);
  if (transaction && !tool.concerns(FINANCIAL.databaseWork)) return transaction;
  const purchase = action.kind !== 'destructive' && object(FINANCIAL.purchases);
  if (
    purchase &&
    (isPaidFor(action, tool) || (does(action, FINANCIAL.places) && action.object.has(FINANCIAL.positions)))
  )
    return purchase;
  return undefined;
}

function isPaidFor(action: Action, tool: Reading): boolean {
  if (tool.denies(FINANCIAL.payment) || tool.says(FINANCIAL.free)) return false;
  const paying = tool.description.statements.some(
    (sentence) => sentence.has(FINANCIAL.payment) && !isFee(sentence),
  );
  return (
    paying ||
    action.context.has(FINANCIAL.money) ||
    tool.inputs.some(({ name }) => name.has(FINANCIAL.payment))
  );
}

/** "…, charged to your card": the verb may be anything, but the tool says that money goes. */
function chargeOf(tool: Reading): Span | undefined {
  if (
    isBookkeeping(tool) ||
    [...tool.named, ...tool.lead.slice(0, 1)].some((action) => does(action, FINANCIAL.arranges))
  )
    return undefined;
  return firstOf(
    tool.description.statements,
    (sentence) => !isFee(sentence) && !sentence.has(METERED.protocols) && sentence.find(FINANCIAL.charging),
  );
}

/** An amount and someone to receive it. A quote takes those too, so this needs a tool that does not read. */
function amountForPayee(tool: Reading, actions: readonly Action[]): Span | undefined {
  const amount = tool.inputs.find(
    ({ name, kind }) => kind !== 'choice' && name.has(FINANCIAL.amountParameters),
  );
  if (
    !amount ||
    !tool.inputs.some(({ name }) => name.is(FINANCIAL.payeeParameters) || name.has(FINANCIAL.payees))
  )
    return undefined;
  if (isBookkeeping(tool) || tool.mentions(FINANCIAL.bookkeeping) || tool.mentions(FINANCIAL.bills))
    return undefined;
  const sends =
    actions.length === 0 ||
    actions.some(
      (action) => does(action, FINANCIAL.moves) || does(action, FINANCIAL.trades) || action.kind === 'light',
    );
  return sends && !actions.some((action) => does(action, FINANCIAL.arranges)) ? amount.name : undefined;
}
