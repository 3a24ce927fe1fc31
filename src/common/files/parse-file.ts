import { isObject } from '../../../json/values.js';
import { type FileLines, lineError } from './file-mistakes.js';
import { type JsonPath, lineFinder } from './line-finder.js';
import { jsonLines, parseJson, parseJsonRows } from './parse-json.js';
import { parseToml } from './parse-toml.js';
import { parseYaml } from './parse-yaml.js';

/** A file's data, and the line of each part of it. */
export interface ParsedFile extends FileLines {
  readonly value: unknown;
  readonly lineOf: (path: JsonPath) => number;
}

const PARSERS = { json: parseJsonFile, yaml: parseYaml, toml: parseToml };

export function isJsonPath(path: string): boolean {
  return /\.jsonc?$/i.test(path);
}

/** Parses a user's file. Without a format, it is JSON if its name says so, else YAML. Errors give the line. */
export function parseFile(
  text: string,
  path: string,
  format: keyof typeof PARSERS = isJsonPath(path) ? 'json' : 'yaml',
): ParsedFile {
  return PARSERS[format](text, path);
}

/** Parses one JSON document, or JSON lines as a document each. One broken line refuses the file. */
export function parseJsonDocuments(text: string, path: string): ParsedFile[] {
  const rows = parseJsonRows(text);
  return rows.map((row) => {
    if ('problem' in row) throw lineError(path, row.line, row.problem);
    const lineOf = rows.length > 1 ? () => row.line : lineFinder(() => jsonLines(text));
    return { path, value: row.value, lineOf };
  });
}

/** The entries of a list that is saved as an array, as JSON lines, or in an object under `key`. */
export function parseJsonEntries(text: string, path: string, key?: string): ParsedFile[] {
  return parseJsonDocuments(text, path).flatMap((document) => {
    const { value } = document;
    const list = key && isObject(value) && key in value ? partOf(document, key, value[key]) : document;
    return Array.isArray(list.value) ? list.value.map((entry, index) => partOf(list, index, entry)) : [list];
  });
}

function partOf({ path, lineOf, base = [] }: ParsedFile, key: string | number, value: unknown): ParsedFile {
  return { path, value, base: [...base, key], lineOf: (inner) => lineOf([key, ...inner]) };
}

function parseJsonFile(text: string, path: string): ParsedFile {
  return { path, value: parseJson(text, path), lineOf: lineFinder(() => jsonLines(text)) };
}
