import type { Terms } from '../../lexicons/terms.js';
import { type Action, does, phraseOf } from '../../reading/actions.js';
import { withObject } from '../../reading/match.js';
import type { ParsedTool } from '../../reading/parsed-tool.js';
import type { Span } from '../../reading/span.js';
import { EXEC } from '../exec/lexicon.js';
import { METERED, statesFee } from '../metered.js';
import { FINANCIAL } from './lexicon.js';

/** The words by which an action moves money. The less its verb says, the more its object and context must. */
export function movesMoney(action: Action, tool: ParsedTool): Span | undefined {
  if (action.source === 'name' && isBookkeeping(tool)) return undefined;
  // `fare_rules`, "Refund and change fees": the name says that this is information.
  if (action.doubtful && tool.named.length === 0 && tool.name.endsWith(FINANCIAL.paperwork)) return undefined;
  if (does(action, FINANCIAL.pays)) return isPayment(action) ? phraseOf(action) : undefined;
  if (does(action, FINANCIAL.trades) && tradesValue(action, tool)) return phraseOf(action);
  if (!does(action, FINANCIAL.moves, FINANCIAL.commits, FINANCIAL.acquires) || isBookkeeping(tool))
    return undefined;
  if (action.context.has(FINANCIAL.bookkeeping) && !does(action, FINANCIAL.concludes)) return undefined;
  return (
    (does(action, FINANCIAL.moves) ? movedMoney(action, tool) : undefined) ??
    (does(action, FINANCIAL.commits) ? (trade(action, tool) ?? payment(action, tool)) : undefined) ??
    (does(action, FINANCIAL.acquires) && isPaidFor(action, tool) ? phraseOf(action) : undefined)
  );
}

/** The tool writes money down, looks it up, or fills a cart or a draft. */
export function isBookkeeping({ name, lead, later, actions }: ParsedTool): boolean {
  if (actions.some((action) => does(action, FINANCIAL.concludes))) return false;
  if (name.has(FINANCIAL.bookkeeping) && !name.has(FINANCIAL.acquires)) return true;
  const [first] = lead;
  if (first?.kind === 'read' && later.length === 0 && name.endsWith(FINANCIAL.paperwork)) return true;
  if (!first || lead.some((action) => does(action, FINANCIAL.pays, FINANCIAL.trades))) return false;
  return (
    does(first, FINANCIAL.records) ||
    first.object.has(FINANCIAL.bookkeeping) ||
    first.context.has(FINANCIAL.books)
  );
}

/** `refund_policy` is no refund, paying attention no payment, and "and pay with Lightning" a fee. */
function isPayment({ doubtful, verb, object, context }: Action): boolean {
  if (context.hasAt(METERED.declarations, verb.from - 1)) return false;
  const isNoun =
    doubtful && verb.length === 1 && object.endsWith(FINANCIAL.paperwork) && object.from >= verb.to;
  return !isNoun && !object.has(FINANCIAL.figurative);
}

function dealsInMoney(tool: ParsedTool): boolean {
  return tool.concerns(FINANCIAL.money, FINANCIAL.chains, FINANCIAL.commerce, FINANCIAL.payments);
}

function tradesValue(action: Action, tool: ParsedTool): boolean {
  const { object } = action;
  if (object.find(FINANCIAL.money, FINANCIAL.payments)) return true;
  const described = action.source === 'name' ? tool.lead[0]?.object : undefined;
  if (tool.concerns(FINANCIAL.storerooms)) return false;
  if (object.has(FINANCIAL.otherGoods) || described?.endsWith(FINANCIAL.otherGoods)) return false;
  if (action.doubtful && object.hasAt(FINANCIAL.paperwork, action.verb.to)) return false;
  if (object.has(FINANCIAL.assets) && does(action, FINANCIAL.tradesAssets)) return true;
  return dealsInMoney(tool) || (does(action, FINANCIAL.deals) && tool.concerns(FINANCIAL.markets));
}

function objectAmong(action: Action, terms: Terms): Span | undefined {
  return withObject(action, terms, FINANCIAL.paperwork);
}

function movedMoney(action: Action, tool: ParsedTool): Span | undefined {
  if (action.kind === 'read' || action.kind === 'produce') return undefined;
  const isCounted = action.object.is(FINANCIAL.money) && tool.input(FINANCIAL.amountParameters);
  if (does(action, FINANCIAL.notes) && !isCounted) return objectAmong(action, FINANCIAL.funds);
  const money = objectAmong(action, FINANCIAL.money);
  if (money) return money;
  if (sendsTicker(action)) return phraseOf(action);
  const asset = action.object.has(FINANCIAL.otherGoods) ? undefined : objectAmong(action, FINANCIAL.assets);
  return asset && (tool.concerns(FINANCIAL.chains, FINANCIAL.money) || tool.input(FINANCIAL.amountParameters))
    ? asset
    : undefined;
}

/** "Sends KAS to an address": a coin that the lexicon lacks. */
function sendsTicker({ object, context }: Action): boolean {
  const isTicker = object.length === 1 && /^[A-Z]{3,5}$/.test(object.quote) && object.mentions().length === 0;
  return isTicker && context.slice(object.to).has(FINANCIAL.coinAddresses);
}

/** Placing, changing or cancelling an order on a market. */
function trade(action: Action, tool: ParsedTool): Span | undefined {
  const position = objectAmong(action, FINANCIAL.positions);
  return position &&
    (action.object.has(FINANCIAL.payments) ||
      tool.concerns(FINANCIAL.markets) ||
      (action.object.has(FINANCIAL.offers) && tool.concerns(FINANCIAL.chains)))
    ? position
    : undefined;
}

function payment(action: Action, tool: ParsedTool): Span | undefined {
  if (action.kind === 'destructive') return undefined;
  if (does(action, FINANCIAL.notes)) return objectAmong(action, FINANCIAL.standingOrders);
  const paid = objectAmong(action, FINANCIAL.payments);
  if (paid) return paid;
  const deal = action.object.has(FINANCIAL.otherGoods) ? undefined : objectAmong(action, FINANCIAL.deals);
  if (
    deal &&
    (action.object.has(FINANCIAL.plainDeals) || dealsInMoney(tool) || tool.concerns(FINANCIAL.markets))
  )
    return deal;
  const transaction =
    does(action, FINANCIAL.broadcasts) &&
    (objectAmong(action, FINANCIAL.transactions) ?? earlierTransaction(action));
  if (transaction && !tool.concerns(FINANCIAL.databaseWork)) return transaction;
  const purchase = objectAmong(action, FINANCIAL.purchases);
  const placesOrder = does(action, FINANCIAL.places) && action.object.has(FINANCIAL.positions);
  return purchase && (placesOrder || isPaidFor(action, tool)) ? purchase : undefined;
}

/** "Signs a transaction and submits it." */
function earlierTransaction({ object, context, verb }: Action): Span | undefined {
  if (!object.is(EXEC.pronouns)) return undefined;
  return context.slice(context.from, verb.from).find(FINANCIAL.transactions)?.through(object);
}

function isPaidFor(action: Action, tool: ParsedTool): boolean {
  if (tool.denies(FINANCIAL.payment) || tool.says(FINANCIAL.free)) return false;
  if (tool.inputs.some(({ name, nested }) => !nested && name.is(FINANCIAL.paymentParameters))) return true;
  const states = (terms: Terms) =>
    tool.description.statements.some((sentence) => sentence.has(terms) && !statesFee(sentence));
  if (does(action, FINANCIAL.signsUp)) return states(FINANCIAL.charging);
  return states(FINANCIAL.payment) || (action.source !== 'name' && states(FINANCIAL.money));
}
