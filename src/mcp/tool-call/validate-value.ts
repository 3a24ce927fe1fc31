import { validate } from '@cfworker/json-schema';
import { withLinearPatterns } from './linear-patterns.js';
import { prepareSchema, type UsableSchema } from './prepare-schema.js';
import { problemsOf, type SchemaProblem } from './problems.js';
import { withinTime } from './within-time.js';

export type Validation =
  | { readonly status: 'valid' }
  | { readonly status: 'invalid'; readonly problems: SchemaProblem[] }
  | { readonly status: 'unchecked'; readonly reason: string };

export const TIME_LIMIT_MS = 500;

/** Schema weight times value size up to which a check is sure to be quick, and so needs no timer. */
const MAX_UNTIMED_WORK = 100_000;
const CHARACTERS_A_UNIT = 64;

/**
 * Checks a JSON value against a stranger's schema, which is interpreted and never compiled, fetched from or
 * changed. Pass the same schema object each time: it is prepared once. Never throws.
 */
export function validateValue(
  schema: unknown,
  value: unknown,
  { timeLimitMs = TIME_LIMIT_MS } = {},
): Validation {
  const prepared = prepareSchema(schema);
  if (prepared.kind === 'unusable') return { status: 'unchecked', reason: prepared.reason };
  if (value === undefined) {
    return { status: 'invalid', problems: [{ pointer: '', keyword: 'required', message: 'is required' }] };
  }
  try {
    const check = () => interpret(prepared, value);
    if (isSmall(value, MAX_UNTIMED_WORK / prepared.weight)) return check();
    const timed = () => withinTime(timeLimitMs, check);
    return prepared.hasPatterns ? withLinearPatterns(timed) : timed();
  } catch (error) {
    const cause = error instanceof RangeError ? 'it recursed too deeply' : (error as Error).message;
    return { status: 'unchecked', reason: `the check was stopped: ${cause}` };
  }
}

function interpret({ root, draft, lookup, gap, failureIsSure }: UsableSchema, value: unknown): Validation {
  const { valid, errors } = validate(value, root, draft, lookup, false);
  if (!valid && failureIsSure) return { status: 'invalid', problems: problemsOf(errors) };
  return gap === undefined ? { status: 'valid' } : { status: 'unchecked', reason: `the schema’s ${gap}` };
}

function isSmall(value: unknown, limit: number): boolean {
  const pending = [value];
  let size = 1;
  while (pending.length > 0 && size <= limit) {
    const item = pending.pop();
    if (typeof item === 'string') size += item.length / CHARACTERS_A_UNIT;
    if (typeof item !== 'object' || item === null) continue;
    for (const key of Object.keys(item)) {
      size += 1 + key.length / CHARACTERS_A_UNIT;
      if (size > limit) return false;
      pending.push((item as Record<string, unknown>)[key]);
    }
  }
  return size <= limit;
}
