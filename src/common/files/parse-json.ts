import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { z } from 'zod';
import { nestsDeeperThan } from '../../../json/values.js';
import { InputError } from '../errors.js';

/** Far above any real file, and far below what would overflow a recursive reader. */
export const MAX_FILE_DEPTH = 256;

export type JsonRow =
  { readonly line: number; readonly value: unknown } | { readonly line: number; readonly problem: string };

/** Parses one JSON document, with comments and trailing commas too. Errors name `source` and the line. */
export function parseJson(text: string, source: string): unknown {
  const row = parseDocument(text);
  if ('problem' in row) throw new InputError(`${source}, line ${row.line}: ${row.problem}`);
  return row.value;
}

/** Reads one JSON document as one row, or JSON lines as a row each. A broken line costs no other line. */
export function parseJsonRows(text: string): JsonRow[] {
  const whole = parseStrictly(text);
  if (whole) return [whole];
  const lines = text
    .split('\n')
    .map((content, index) => ({ content: content.trim(), line: index + 1 }))
    .filter(({ content }) => content !== '');
  if (!looksLikeJsonLines(lines.map(({ content }) => content))) return [parseDocument(text)];
  return lines
    .filter(({ content }) => !content.startsWith('//') && !content.startsWith('#'))
    .map(({ content, line }) => ({ ...parseDocument(content), line }));
}

/** Checks a value from a user's file, and names the first field that is wrong. */
export function parseWith<Schema extends z.ZodType>(schema: Schema, value: unknown, source: string) {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue?.path.length ? `${issue.path.join('.')}: ` : '';
  throw new InputError(`${source}: ${field}${issue?.message ?? 'not valid'}`);
}

function looksLikeJsonLines(lines: readonly string[]): boolean {
  // A lone bracket, or a row that goes on after a comma, opens a document that spans lines.
  const opening = lines.find((line) => !line.startsWith('//') && !line.startsWith('#')) ?? '';
  if (/[[{]$/.test(opening) || (opening.startsWith('[') && !opening.endsWith(']'))) return false;
  const goesOn = opening.startsWith('{') && opening.endsWith(',') && !parseStrictly(opening.slice(0, -1));
  // Were it only a broken first row, the last row would still stand by itself.
  if (goesOn && !parseStrictly(lines.at(-1) ?? '')) return false;
  return lines.slice(0, 20).some((line) => /^[[{].*[\]}],?$/s.test(line));
}

function parseStrictly(text: string): JsonRow | undefined {
  try {
    return withinDepth(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function parseDocument(text: string): JsonRow {
  if (text.trim() === '') return { line: 1, problem: 'it is empty' };
  const strict = parseStrictly(text.replace(/,$/, ''));
  if (strict) return strict;
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    // The library's `parse` would take a `__proto__` key for a prototype; a tree's objects have none to set.
    value = tree && structuredClone(getNodeValue(tree));
  } catch {
    return tooDeep();
  }
  const [error] = errors;
  if (!error) return withinDepth(value);
  const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
  return {
    line: text.slice(0, error.offset).split('\n').length,
    problem: `not valid JSON (${cause.toLowerCase()})`,
  };
}

function withinDepth(value: unknown): JsonRow {
  return nestsDeeperThan(value, MAX_FILE_DEPTH) ? tooDeep() : { line: 1, value };
}

function tooDeep(): JsonRow {
  return { line: 1, problem: `nested more than ${MAX_FILE_DEPTH} deep` };
}
