import { createRequire } from 'node:module';
import { isObject } from '../../../json/values.js';
import { lineError } from './file-mistakes.js';
import { addChild, type LineTree, lineFinder } from './line-finder.js';
import type { ParsedFile } from './parse-file.js';

type Toml = typeof import('smol-toml');

export function parseToml(text: string, path: string): ParsedFile {
  const toml: Toml = createRequire(import.meta.url)('smol-toml');
  try {
    const value = toml.parse(text, { integersAsBigInt: 'asNeeded' });
    return { path, value, lineOf: lineFinder(() => tableLines(text, toml)) };
  } catch (error) {
    if (!(error instanceof toml.TomlError)) throw error;
    // The rest of the message quotes the file, which may hold secrets.
    const cause = error.message.split('\n')[0]?.replace(/^Invalid TOML document: /, '');
    throw lineError(path, error.line, `not valid TOML (${cause})`);
  }
}

/** The parser keeps no positions, so each header line is parsed alone to see which table it opens. */
function tableLines(text: string, toml: Toml): LineTree {
  const root = { line: 1 };
  for (const [index, content] of text.split('\n').entries()) {
    try {
      if (content.trimStart().startsWith('[')) addTables(root, toml.parse(content), index + 1);
    } catch {
      // The line is part of an array or a string, not a header.
    }
  }
  return root;
}

function addTables(parent: LineTree, tables: unknown, line: number): void {
  for (const [key, inner] of Object.entries(isObject(tables) ? tables : {})) {
    addTables(parent.children?.get(key) ?? addChild(parent, key, { line }), inner, line);
  }
}
