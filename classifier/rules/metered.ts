import { METERED } from '../lexicons/metered.js';
import type { Reading } from '../reading/reading.js';
import { firstOf, type Span } from '../reading/span.js';
import { type Match, match } from './match.js';

/** Words between a price and what makes it a fee. */
const REACH = 5;
const MAX_LABEL_WORDS = 7;

/** Whether the tool says that calling it costs money or credits. */
export function findMetered(tool: Reading): Match | undefined {
  const { ownWords } = tool.description;
  const price = firstOf(ownWords, feeIn);
  if (price) return match('metered_price', price);
  const notice = firstOf(ownWords, (sentence) => noticeIn(sentence, tool) ?? paidLabelIn(sentence));
  return match('metered_notice', notice && !ownWords.some(saysFree) && notice);
}

/** Whether a sentence is about the price of the call itself, which moves no money of the caller's choosing. */
export function statesFee(sentence: Span): boolean {
  if (sentence.has(METERED.credits) && sentence.has(METERED.prices)) return true;
  return sentence.find(METERED.perUse, METERED.declarations, METERED.protocols) !== undefined;
}

function feeIn(sentence: Span): Span | undefined {
  return firstOf(sentence.findAll(METERED.prices), (price) => {
    if (isOtherAmount(price, sentence)) return undefined;
    // "Polling is free; the job costs 5 credits."
    if (
      sentence.slice(sentence.from, price.from).has(METERED.free) &&
      !sentence.has(METERED.perUse) &&
      !sentence.has(METERED.apiece)
    )
      return undefined;
    const after = sentence.slice(price.to, price.to + REACH);
    const sign =
      after.find(METERED.perUse) ??
      after.slice(after.from, after.from + 2).find(METERED.apiece) ??
      sentence.slice(price.from - 2 * REACH, price.from).find(METERED.perUse) ??
      (price.has(METERED.credits)
        ? after.slice(after.from, after.from + 1).find(METERED.rates)
        : undefined) ??
      sentence.find(METERED.protocols) ??
      feeWord(price, sentence);
    if (sign) return price.through(sign);
    return standsAlone(price, sentence) ? price : undefined;
  });
}

/** "$0", "under $200", "$29 a month", "10 credit notes". */
function isOtherAmount(price: Span, sentence: Span): boolean {
  const isZero = price.quote.includes('0') && !/[1-9]/.test(price.quote);
  const before = sentence.slice(price.from - 2, price.from);
  return isZero || before.has(METERED.limits) || sentence.slice(price.to, price.to + 3).has(METERED.notCalls);
}

/** "Costs $0.01" is a fee; "the plan costs $20" is a price that the tool only mentions. */
function feeWord(price: Span, sentence: Span): Span | undefined {
  const before = sentence.slice(price.from - REACH, price.from);
  if (price.has(METERED.credits))
    return before.find(METERED.fees) ?? sentence.slice(price.to, price.to + REACH).find(METERED.fees);
  const isOwn = ({ from }: Span) =>
    sentence.wordAt(from - 1)?.kind !== 'word' || sentence.hasAt(METERED.feeSubjects, from - 1);
  return before.findAll(METERED.fees).find(isOwn);
}

/** A price with nothing round it, as in "($0.01)" or "2 credits.", can only be the tool's own. */
function standsAlone(price: Span, sentence: Span): boolean {
  if (price.from === sentence.from) return sentence.length <= MAX_LABEL_WORDS;
  const closes = isEdge(sentence, price.to) || sentence.hasAt(METERED.prices, price.to - 1);
  return closes && /^[[(|-]$/.test(sentence.wordAt(price.from - 1)?.text ?? '');
}

function noticeIn(sentence: Span, tool: Reading): Span | undefined {
  return sentence
    .findAll(METERED.declarations)
    .find((found) => !isReported(found, tool) && !sentence.hasAt(METERED.notCalls, found.to));
}

/** In the clause of the tool's own verb it is a subject, and no notice: "Lists paid endpoints", "Shows the credit cost of a job". */
function isReported(found: Span, { lead: [action] }: Reading): boolean {
  if (action?.kind !== 'read' || found.wordAt(found.from)?.kind !== 'word') return false;
  if (found.from <= action.verb.from || found.from >= action.context.to) return false;
  if (action.context.hasAt(METERED.others, found.from - 1)) return true;
  const isNewClause = /[([;:—]| - /.test(action.verb.through(found).quote);
  return !isNewClause && (found.from < action.object.to || !found.hasAt(METERED.fees, found.from));
}

/** "[PAID]", "(x402)". */
function paidLabelIn(sentence: Span): Span | undefined {
  const label = sentence.find(METERED.paidLabels);
  if (!label || !isEdge(sentence, label.to)) return undefined;
  return /^[[(]?$/.test(sentence.wordAt(label.from - 1)?.text ?? '') ? label : undefined;
}

function saysFree(sentence: Span): boolean {
  return (
    sentence.has(METERED.free) ||
    (sentence.hasAt(METERED.freeLabels, sentence.from) && isEdge(sentence, sentence.from + 1))
  );
}

function isEdge(sentence: Span, at: number): boolean {
  return (sentence.wordAt(at)?.kind ?? 'mark') === 'mark';
}
