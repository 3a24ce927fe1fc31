import { parse, TomlError } from 'smol-toml';
import { childPointer, valueAt } from '../../../json/values.js';
import { InputError } from '../../common/errors.js';
import { type JsonPath, lineFinder } from '../../common/files/line-finder.js';
import { parseJson } from '../../common/files/parse-json.js';

export interface ParsedConfig {
  readonly value: unknown;
  readonly lineOf: (path: JsonPath) => number;
}

/** Parses JSON with comments, or TOML. The name decides; under any other name, the first that fits. */
export function parseConfig(text: string, path: string): ParsedConfig {
  if (/\.toml$/i.test(path)) return parseToml(text, path);
  try {
    return { value: parseJson(text, path), lineOf: lineFinder(text) };
  } catch (error) {
    if (/\.jsonc?$/i.test(path) || !text.includes('mcp_servers')) throw error;
    return parseToml(text, path);
  }
}

function parseToml(text: string, path: string): ParsedConfig {
  try {
    return { value: parse(text, { integersAsBigInt: 'asNeeded' }), lineOf: tableLineFinder(text) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, secrets and all.
    const cause = error.message.split('\n')[0]?.replace(/^Invalid TOML document: /, '');
    throw new InputError(`${path}, line ${error.line}: not valid TOML (${cause})`);
  }
}

/** The parser keeps no positions, so each header line is parsed alone to see which table it opens. */
function tableLineFinder(text: string): ParsedConfig['lineOf'] {
  const headers = text.split('\n').flatMap((content, index) => {
    try {
      return content.trimStart().startsWith('[') ? [{ line: index + 1, opens: parse(content) }] : [];
    } catch {
      return [];
    }
  });
  return function lineOf(path): number {
    if (path.length === 0) return 1;
    return headers.find(({ opens }) => valueIn(opens, path))?.line ?? lineOf(path.slice(0, -1));
  };
}

export function valueIn(root: unknown, path: JsonPath): unknown {
  return valueAt(root, path.reduce<string>(childPointer, ''));
}
