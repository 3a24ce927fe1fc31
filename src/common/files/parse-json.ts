import { getNodeValue, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { nestsDeeperThan, tryParseJson } from '../../../json/values.js';
import { lineError } from './file-mistakes.js';
import { addChild, type LineTree } from './line-finder.js';

/** Far above any real file, and far below what would overflow a recursive reader. */
export const MAX_FILE_DEPTH = 256;
export const TOO_DEEP = `nested more than ${MAX_FILE_DEPTH} deep`;

export type JsonRow =
  { readonly line: number; readonly value: unknown } | { readonly line: number; readonly problem: string };

/** Parses one JSON document, with comments and trailing commas too. Errors name `source` and the line. */
export function parseJson(text: string, source: string): unknown {
  const row = parseDocument(text);
  if ('problem' in row) throw lineError(source, row.line, row.problem);
  return row.value;
}

/** Reads one JSON document as one row, or JSON lines as a row each. A broken line does not affect the others. */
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

export function jsonLines(text: string): LineTree {
  const top: LineTree = { line: 1 };
  const open = [top];
  let property: LineTree | undefined;
  const addValue = (line: number) => {
    const parent = open.at(-1) ?? top;
    const node = property ?? addChild(parent, parent.children?.size ?? 0, { line: line + 1 });
    property = undefined;
    return node;
  };
  const begin = (_offset: number, _length: number, line: number) => void open.push(addValue(line));
  const end = () => void open.pop();
  visit(text, {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onLiteralValue: (_value, _offset, _length, line) => void addValue(line),
    onObjectProperty(key, _offset, _length, line) {
      property = addChild(open.at(-1) ?? top, key, { line: line + 1 });
    },
  });
  return top.children?.get('0') ?? top;
}

function looksLikeJsonLines(lines: readonly string[]): boolean {
  // A lone bracket, or a row that goes on after a comma, opens a document that spans lines.
  const opening = lines.find((line) => !line.startsWith('//') && !line.startsWith('#')) ?? '';
  if (/[[{]$/.test(opening) || (opening.startsWith('[') && !opening.endsWith(']'))) return false;
  const goesOn = opening.startsWith('{') && opening.endsWith(',') && !parseStrictly(opening.slice(0, -1));
  // If only the first of several rows were broken, the last line would still be valid JSON.
  if (goesOn && !parseStrictly(lines.at(-1) ?? '')) return false;
  return lines.slice(0, 20).some((line) => /^[[{].*[\]}],?$/s.test(line));
}

function parseStrictly(text: string): JsonRow | undefined {
  const value = tryParseJson(text);
  return value === undefined ? undefined : withinDepth(value);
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
    return { line: 1, problem: TOO_DEEP };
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
  return nestsDeeperThan(value, MAX_FILE_DEPTH) ? { line: 1, problem: TOO_DEEP } : { line: 1, value };
}
