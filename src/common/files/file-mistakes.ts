import type { z } from 'zod';
import { jsonTypeOf } from '../../../classifier/schema-walker.js';
import { InputError } from '../errors.js';
import type { JsonPath } from './line-finder.js';

export interface FileMistake {
  readonly path: JsonPath;
  readonly problem: string;
}

/** A file's name for messages, and the line of each part of it. */
export interface FileLines {
  readonly path: string;
  /** `undefined` when the line is not known, as in a JavaScript module. */
  readonly lineOf: (path: JsonPath) => number | undefined;
  /** For a part of a file, where that part is. Paths are relative to it. */
  readonly base?: JsonPath;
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

export function lineError(path: string, line: number | undefined, problem: string): InputError {
  return new InputError(`${path}${line === undefined ? '' : `, line ${line}`}: ${problem}`);
}

/** Checks a file's data against a schema. Throws an `InputError` that names the first mistake and its line. */
export function checkFile<Schema extends z.ZodType>(
  schema: Schema,
  file: FileLines & { readonly value: unknown },
): z.output<Schema> {
  const result = schema.safeParse(file.value, { reportInput: true });
  if (result.success) return result.data;
  throw mistakeError(file, mistakesOf(result.error.issues, []));
}

export function refuseMistakes(file: FileLines, mistakes: readonly FileMistake[]): void {
  if (mistakes.length > 0) throw mistakeError(file, mistakes);
}

function mistakeError(file: FileLines, mistakes: readonly FileMistake[]): InputError {
  const [{ path, problem } = { path: [], problem: 'is not valid' }] = mistakes;
  const place = [...(file.base ?? []), ...path]
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('');
  const subject = place === '' ? '' : `${place.replace(/^\./, '')}: `;
  const more = mistakes.length > 1 ? ` (and ${mistakes.length - 1} more)` : '';
  return lineError(file.path, file.lineOf(path), subject + problem + more);
}

/** A misspelt key also shows as a missing one, so unknown keys come first. */
function mistakesOf(issues: readonly z.core.$ZodIssue[], prefix: JsonPath): FileMistake[] {
  const isUnknownKey = ({ code }: z.core.$ZodIssue) => Number(code === 'unrecognized_keys');
  return issues
    .toSorted((one, other) => isUnknownKey(other) - isUnknownKey(one))
    .flatMap((issue) =>
      explain(issue, [...prefix, ...issue.path.filter((step) => typeof step !== 'symbol')]),
    );
}

function explain(issue: z.core.$ZodIssue, path: JsonPath): FileMistake[] {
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
      const isOwnWording = !issue.message.startsWith('Invalid input');
      if (issue.input === undefined) return say(isOwnWording ? `is missing; ${issue.message}` : 'is missing');
      if (isOwnWording) return say(issue.message);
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
