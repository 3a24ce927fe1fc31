import { isObject, type JsonObject } from '../../../json/values.js';
import { withLinearPatterns } from './linear-patterns.js';
import { describeProblems } from './problems.js';
import { validateValue } from './validate-value.js';
import { ValueBuilder } from './value-builder.js';
import { withinTime } from './within-time.js';

export type SmallestArguments =
  | { readonly status: 'built'; readonly arguments: JsonObject }
  | { readonly status: 'failed'; readonly reason: string };

export const MAX_ATTEMPTS = 100;
export const TIME_LIMIT_MS = 2000;

/**
 * The smallest arguments that an input schema accepts: only what is required, with the schema's own defaults
 * and examples where it has them. They are returned only once `validateValue` has found them valid.
 */
export function smallestArguments(schema: unknown): SmallestArguments {
  if (schema === undefined || schema === null) return { status: 'built', arguments: {} };
  try {
    return withLinearPatterns(() => withinTime(TIME_LIMIT_MS, () => search(schema)));
  } catch (error) {
    return failed(`the search for arguments was stopped: ${(error as Error).message}`);
  }
}

function search(schema: unknown): SmallestArguments {
  const builder = new ValueBuilder(schema);
  let firstFailure: string | undefined;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const value = builder.build();
    const validation = validateValue(schema, value);
    if (validation.status === 'unchecked') return failed(`arguments can’t be verified: ${validation.reason}`);
    if (validation.status === 'valid') {
      return isObject(value)
        ? { status: 'built', arguments: value }
        : failed('the schema is not for an object');
    }
    firstFailure ??= describeProblems(validation.problems, 'the whole');
    if (!builder.revise(validation.problems)) break;
  }
  return failed(`no valid arguments were found: ${firstFailure}`);
}

function failed(reason: string): SmallestArguments {
  return { status: 'failed', reason };
}
