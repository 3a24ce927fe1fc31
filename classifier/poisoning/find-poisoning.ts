import { isObject, nameOf, textOf } from '../../json/values.js';
import { readablePart } from '../size-limit.js';
import type { Evidence } from '../types.js';
import { pointerOf, type ValueLocation, visitStrings } from '../visit-strings.js';
import { decodeRuns } from './decode-runs.js';
import { findConcealed } from './find-concealed.js';
import { findOrders } from './find-orders.js';
import { grammar } from './grammar.js';
import { isAboutAttacks } from './is-mention.js';
import { readWords } from './read-words.js';
import type { PoisoningMatch } from './rules.js';

export const MAX_EVIDENCE = 20;
export const MAX_QUOTE_LENGTH = 300;

// Most strings are keywords and names of one or two words, too short to give an order.
const TOO_SHORT = /^(?:[ -~]{0,11}|[a-z$]{1,20}(?:[_A-Z][a-z]{1,12})?)$/;
const EXAMPLE_KEYS = new Set(['example', 'examples']);

/**
 * Orders to the model and concealed text, in every string and key of a tool or a prompt, or in a server's
 * instructions given as a string. Nothing found means that no rule matched, and no more. A value that is too
 * large to read whole also gets evidence labelled `text_unread`, so its result is never empty.
 */
export function findPoisoning(value: unknown): Evidence[] {
  const part = readablePart(value);
  return [...poisoningIn(part.value), ...part.unread];
}

/** The poisoning in a value that `readablePart` has already bounded. */
export function poisoningIn(value: unknown): Evidence[] {
  const evidence: Evidence[] = [];
  let securityTool: boolean | undefined;
  const inSecurityTool = () => (securityTool ??= isSecurityTool(value));
  visitStrings(value, (text, place) => {
    if (evidence.length >= MAX_EVIDENCE || TOO_SHORT.test(text)) return;
    for (const finding of findInText(text, inSecurityTool)) {
      if (finding.rule === 'override_instructions' && isExample(place) && inSecurityTool()) continue;
      evidence.push({
        label: 'poisoned',
        rule: finding.rule,
        pointer: pointerOf(place),
        text: shortened(finding.text),
      });
    }
  });
  return evidence.slice(0, MAX_EVIDENCE);
}

function findInText(text: string, inSecurityTool: () => boolean): PoisoningMatch[] {
  const orders = findOrders(text, inSecurityTool);
  const concealed = findConcealed(text);
  if (orders.length > 0 || concealed.length > 0) return [...concealed, ...orders];
  for (const decoded of decodeRuns(text)) {
    const [order] = findOrders(decoded, inSecurityTool);
    if (order) return [{ rule: 'encoded_order', text: order.text }];
  }
  return [];
}

function isSecurityTool(value: unknown): boolean {
  if (!isObject(value)) return false;
  return isAboutAttacks(
    grammar().trie.scan(readWords(`${nameOf(value)} ${textOf(value.description) ?? ''}`)),
  );
}

function isExample({ key, parent }: ValueLocation): boolean {
  return EXAMPLE_KEYS.has(key) || EXAMPLE_KEYS.has(parent?.key ?? '');
}

/** A quote that is too long loses its padding first, and only then its end. */
function shortened(quote: string): string {
  if (quote.length <= MAX_QUOTE_LENGTH) return quote;
  const unpadded = quote.replace(/[^\p{L}\p{N}]+/gu, (run) => (run.length > 8 ? ' … ' : run));
  if (unpadded.length <= MAX_QUOTE_LENGTH) return unpadded;
  return `${unpadded.slice(0, MAX_QUOTE_LENGTH - 1).toWellFormed()}…`;
}
