import { isObject } from '../../json/values.js';

/** What each match costs. Fitted to the o200k_base tokeniser on real tool lists, written as compact JSON. */
const TOKENS_PER_MATCH: readonly (readonly [RegExp, number])[] = [
  [/[A-Z]?[a-z]{1,9}|[A-Z]{1,4}|\d{1,3}/g, 0.95],
  [/[!-/:-@[-`{-~]{1,2}/g, 0.75],
  [/[\n\t"\\]| {2,16}/g, 1.15],
  [/[\u2E80-\uFFFF]/g, 0.7],
  [/[\u00A0-\u036F\u1E00-\u2E7F]/g, 1],
  // Greek, Cyrillic, Arabic, Indic and other alphabets.
  [/[\u0370-\u1DFF]/g, 0.3],
];
/** For the quotes, colon or comma that go with a key or a value. An object or an array costs two of these. */
const TOKENS_PER_NODE = 0.7;

function tokensInText(text: string): number {
  return TOKENS_PER_MATCH.reduce(
    (sum, [pattern, cost]) => sum + (text.match(pattern)?.length ?? 0) * cost,
    0,
  );
}

/** The tokens of a value as JSON, and how many of them are in the first `length` characters of a description. */
export function estimateTokens(root: unknown, length: number): { all: number; inDescriptions: number } {
  // Summed in hundredths, so that the order of a list can't change the rounding.
  const hundredths = (text: string) => Math.round((tokensInText(text) + TOKENS_PER_NODE) * 100);
  const known = new Map<string, number>();
  const costOf = (text: string) => {
    if (text.length > length) return hundredths(text);
    const cost = known.get(text) ?? hundredths(text);
    known.set(text, cost);
    return cost;
  };
  let [all, inDescriptions] = [0, 0];
  const pending = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === 'object' && value !== null) all += 2 * costOf('');
    if (Array.isArray(value)) for (const item of value) pending.push(item);
    else if (!isObject(value)) all += costOf(String(value));
    else {
      for (const [key, child] of Object.entries(value)) {
        if (child === undefined) continue;
        all += costOf(key);
        pending.push(child);
        if (key === 'description' && typeof child === 'string')
          inDescriptions += costOf(key) + costOf(child.slice(0, length));
      }
    }
  }
  return { all: Math.ceil(all / 100), inDescriptions: Math.ceil(inDescriptions / 100) };
}
