// What is wrong with a request, in our own words: the parameter, what it allows, and what was given.
import type { z } from 'zod';
import { valueAt } from '../../../json/values.js';
import { counted, quoted } from '../../common/text/wording.js';

const MAX_ISSUES_NAMED = 3;
const MAX_QUOTED_LENGTH = 80;

const KINDS: Readonly<Record<string, string>> = {
  array: 'a list',
  object: 'a JSON object',
  string: 'one piece of text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

/** How a schema's own message begins when it says what it allows, as in `must be a colour`. */
const OWN_WORDS = 'must ';

/** The items of a list that was given many times, or once with commas. */
export function itemsOf(value: unknown): string[] {
  return [value]
    .flat()
    .flatMap((text) => String(text).split(','))
    .map((text) => text.trim())
    .filter(Boolean);
}

/** `request` is the query or the body that failed. */
export function describeIssues({ issues }: z.ZodError, request: unknown): string {
  const sentences = new Set(issues.map((issue) => describe(issue, request)));
  return [...sentences].slice(0, MAX_ISSUES_NAMED).join('; ');
}

function describe(issue: z.core.$ZodIssue, request: unknown): string {
  const [key, index] = issue.path;
  if (issue.code === 'unrecognized_keys' || issue.code === 'custom') {
    // We wrote these messages, in `exactly` and in refinements.
    return key === undefined ? issue.message : `${String(key)}: ${issue.message}`;
  }
  const subject = key === undefined ? 'the body' : `${String(key)}:`;
  const whole = key === undefined ? request : valueAt(request, `/${String(key)}`);
  // Only the items of a body's list can be other than text, and those are not split at commas.
  const items = issue.code === 'invalid_value' || !Array.isArray(whole) ? itemsOf(whole) : whole;
  const given = typeof index === 'number' ? items[index] : whole;
  const rule = issue.message.startsWith(OWN_WORDS) ? issue.message : `must be ${allowedBy(issue)}`;
  if (given === undefined) return `${subject} ${rule}, but it is missing`;
  if (issue.code === 'too_big' && issue.origin !== 'number') {
    return `${subject} ${rule}, but you gave ${issue.origin === 'array' ? items.length : String(given).length}`;
  }
  return `${subject} ${rule}, but you gave ${quoted(given, MAX_QUOTED_LENGTH)}`;
}

function allowedBy(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_value':
      return `one of ${issue.values.join(', ')}`;
    case 'invalid_type':
      return KINDS[issue.expected] ?? `of the type ${issue.expected}`;
    case 'too_big':
      return `at most ${amount(Number(issue.maximum), issue.origin)}`;
    case 'too_small':
      return `at least ${amount(Number(issue.minimum), issue.origin)}`;
    case 'invalid_format':
      return issue.format === 'datetime' ? 'a time such as 2026-07-28T09:30:00Z' : 'as /docs describes it';
    default:
      return 'as /docs describes it';
  }
}

function amount(limit: number, origin: string): string {
  if (origin === 'array') return counted(limit, 'value');
  return origin === 'string' ? counted(limit, 'character') : String(limit);
}
