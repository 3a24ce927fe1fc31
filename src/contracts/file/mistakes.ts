import type { z } from 'zod';
import { jsonTypeOf } from '../../../classifier/schema-walker.js';
import { InputError } from '../../common/errors.js';
import type { JsonPath } from '../../common/files/line-finder.js';

export interface Mistake {
  readonly path: JsonPath;
  readonly problem: string;
}

/** A contracts file, for saying where in it something is. */
export interface Source {
  readonly path: string;
  /** `undefined` where a module does not show it. */
  readonly lineOf: (path: JsonPath) => number | undefined;
}

const KINDS: Readonly<Record<string, string>> = {
  array: 'a list',
  object: 'a mapping',
  record: 'a mapping',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  null: 'empty',
};

/** Names the first mistake and its line, and says how many more there are. */
export function mistakeError(source: Source, mistakes: readonly Mistake[]): InputError {
  const [{ path, problem } = { path: [], problem: 'is not valid' }, ...others] = mistakes;
  const line = source.lineOf(path);
  const place = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
  const where = line === undefined ? source.path : `${source.path}, line ${line}`;
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return new InputError(`${where}: ${place.replace(/^\./, '') || 'the file'}: ${problem}${more}`);
}

export function refuseMistakes(source: Source, mistakes: readonly Mistake[]): void {
  if (mistakes.length > 0) throw mistakeError(source, mistakes);
}

/** Issues need `reportInput`. A misspelt key also shows as a missing one, so spellings come first. */
export function mistakesOf(issues: readonly z.core.$ZodIssue[], prefix: JsonPath = []): Mistake[] {
  const isSpelling = ({ code }: z.core.$ZodIssue) => Number(code === 'unrecognized_keys');
  return issues
    .toSorted((one, other) => isSpelling(other) - isSpelling(one))
    .flatMap((issue) =>
      explain(issue, [...prefix, ...issue.path.filter((step) => typeof step !== 'symbol')]),
    );
}

function explain(issue: z.core.$ZodIssue, path: JsonPath): Mistake[] {
  const say = (problem: string) => [{ path, problem }];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => ({ path: [...path, key], problem: 'unknown key' }));
    case 'invalid_key':
      return say(issue.issues[0]?.message ?? issue.message);
    case 'invalid_value':
      return say(`must be one of ${issue.values.join(', ')}`);
    case 'invalid_union': {
      if (issue.input === undefined) return say('is missing');
      const entered = issue.errors.find((branch) => branch.some(isAboutAKey));
      return entered ? mistakesOf(entered, path) : say(issue.message);
    }
    case 'invalid_type': {
      if (issue.input === undefined) return say('is missing');
      if (issue.message.startsWith('must')) return say(issue.message);
      const found = jsonTypeOf(issue.input);
      const hint = issue.expected === 'string' && typeof issue.input !== 'object' ? '; put it in quotes' : '';
      return say(`must be ${KINDS[issue.expected] ?? issue.expected}, not ${KINDS[found] ?? found}${hint}`);
    }
    default:
      return say(issue.message);
  }
}

function isAboutAKey({ code, path }: z.core.$ZodIssue): boolean {
  return code === 'unrecognized_keys' || typeof path[0] === 'string';
}
