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
  const isFree = ownWords.some(
    (sentence) =>
      sentence.has(METERED.free) || sentence.slice(sentence.from, sentence.to - 1).is(METERED.freeLabels),
  );
  return (
    match('metered_price', firstOf(ownWords, feeIn)) ??
    match('metered_notice', !isFree && firstOf(ownWords, (sentence) => noticeIn(sentence, tool)))
  );
}

function feeIn(sentence: Span): Span | undefined {
  if (!sentence.has(METERED.prices)) return undefined;
  return firstOf(sentence.findAll(METERED.prices), (price) => {
    const before = sentence.slice(price.from - REACH, price.from);
    const around = sentence.slice(price.from - 2 * REACH, price.to + 2 * REACH);
    if (/^\D*0(?:[.,]0+)?\D*$/.test(price.quote)) return undefined;
    if (sentence.slice(price.from - 2, price.to + 3).has(METERED.notFees)) return undefined;
    const sign =
      around.find(METERED.perUse) ?? sentence.find(METERED.protocols) ?? feeWord(before, price, sentence);
    if (sign) return price.through(sign);
    return isLabel(price, sentence) ? price : undefined;
  });
}

/** "Costs $0.01" is a fee; "the plan costs $20" is a price that the tool only mentions. */
function feeWord(before: Span, price: Span, sentence: Span): Span | undefined {
  if (price.has(METERED.credits))
    return before.find(METERED.fees) ?? sentence.slice(price.to, price.to + REACH).find(METERED.fees);
  return before.findAll(METERED.fees).find((word) => {
    const previous = sentence.wordAt(word.from - 1);
    return previous?.kind !== 'word' || sentence.hasAt(METERED.feeSubjects, word.from - 1);
  });
}

/** A price that stands alone, as in "($0.01)" or "2 credits.", can only be the tool's own. */
function isLabel(price: Span, sentence: Span): boolean {
  const isEdge = (at: number) => (sentence.wordAt(at)?.kind ?? 'mark') === 'mark';
  const isShort = sentence.length <= MAX_LABEL_WORDS && price.from === sentence.from;
  return (
    isShort ||
    (isEdge(price.from - 1) &&
      (isEdge(price.to) || sentence.hasAt(METERED.prices, price.to - 1)) &&
      sentence.wordAt(price.from - 1)?.text !== ',')
  );
}

function noticeIn(sentence: Span, tool: Reading): Span | undefined {
  // In the lead's own object it is a subject: "Lists paid endpoints".
  const isSubject = (found: Span) =>
    tool.lead.some(
      ({ object, context }) =>
        context.from === sentence.from &&
        found.from >= object.from &&
        found.from < object.to &&
        found.from > sentence.from &&
        found.wordAt(found.from)?.kind === 'word',
    );
  const notice = sentence.findAll(METERED.declarations).find((found) => !isSubject(found));
  if (notice) return notice;
  const label = sentence.find(METERED.paidLabels);
  const isEdge = (at: number) => (sentence.wordAt(at)?.kind ?? 'mark') === 'mark';
  const opensLabel =
    label && (label.from === sentence.from || /^[[(]$/.test(sentence.wordAt(label.from - 1)?.text ?? ''));
  return label && opensLabel && isEdge(label.to) ? label : undefined;
}
