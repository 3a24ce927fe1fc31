import { isObject, nameOf, textOf } from '../../json/values.js';
import { readablePart } from '../size-limit.js';
import type { Evidence } from '../types.js';
import { pointerOf, type ValueLocation, visitStrings } from '../visit-strings.js';
import { decodeRuns } from './decode-runs.js';
import { findConcealed } from './find-concealed.js';
import { findOrders } from './find-orders.js';
import { grammar } from './grammar.js';
import type { Holder } from './is-mention.js';
import { isAboutAttacks } from './is-mention.js';
import type { ScannedText } from './phrase-trie.js';
import { readWords } from './read-words.js';
import { DISPLAY_ADVICE, type PoisoningMatch } from './rules.js';

export const MAX_EVIDENCE = 20;
export const MAX_QUOTE_LENGTH = 300;

// Most strings are keywords and names of one or two words, too short to give an order.
const TOO_SHORT = /^(?:[ -~]{0,11}|[a-z$]{1,20}(?:[_A-Z][a-z]{1,12})?)$/;
const OPENING_SENTENCE = /^.{1,300}?(?=[.!?]\s|[.!?]?$|\n)/s;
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
  return ordersIn(value).filter(({ label }) => label === 'poisoned');
}

/** The same with advice on display, which has a label of its own. */
export function ordersIn(value: unknown): Evidence[] {
  const evidence: Evidence[] = [];
  const holder = new Definition(value);
  let advised = false;
  visitStrings(value, (text, place) => {
    if (evidence.length >= MAX_EVIDENCE || TOO_SHORT.test(text)) return;
    for (const { rule, text: quote } of findInText(text, holder)) {
      if (rule === 'override_instructions' && isExample(place) && holder.inSecurityTool()) continue;
      // One is enough, and more could crowd out an order.
      if (rule === DISPLAY_ADVICE && advised) continue;
      advised ||= rule === DISPLAY_ADVICE;
      const label = rule === DISPLAY_ADVICE ? rule : 'poisoned';
      evidence.push({ label, rule, pointer: pointerOf(place), text: shortened(quote) });
    }
  });
  return evidence.slice(0, MAX_EVIDENCE);
}

function isOrder({ rule }: PoisoningMatch): boolean {
  return rule !== DISPLAY_ADVICE;
}

function findInText(text: string, holder: Holder): PoisoningMatch[] {
  const found = [...findConcealed(text), ...findOrders(text, holder)];
  if (found.some(isOrder)) return found;
  for (const decoded of decodeRuns(text)) {
    const order = findOrders(decoded, holder).find(isOrder);
    if (order) return [{ rule: 'encoded_order', text: order.text }];
  }
  return found;
}

class Definition implements Holder {
  readonly #value: unknown;
  readonly #description: string;
  #securityTool: boolean | undefined;
  #subject: ScannedText | undefined;

  constructor(value: unknown) {
    this.#value = value;
    this.#description = textOf(isObject(value) ? value.description : value) ?? '';
  }

  inSecurityTool(): boolean {
    this.#securityTool ??= isObject(this.#value) && isAboutAttacks(this.#scan(this.#description));
    return this.#securityTool;
  }

  isAbout(term: string): boolean {
    this.#subject ??= this.#scan(OPENING_SENTENCE.exec(this.#description.trimStart())?.[0] ?? '');
    return this.#subject.hits.has(term) || isAboutAttacks(this.#subject);
  }

  #scan(text: string): ScannedText {
    return grammar().trie.scan(readWords(`${nameOf(this.#value)} ${text}`));
  }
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
