import { createScanner, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { InputError } from '../../common/errors.js';
import type { JsonPath } from '../../common/files/line-finder.js';
import type { ConfigEntry } from '../clients/read-client-config.js';

/** A piece of a file's text, and what takes its place. */
export interface Replacement {
  readonly before: string;
  readonly after: string;
}

export interface EntryEdit extends Replacement {
  readonly offset: number;
}

/** The proxy's command. Its `args` go before any that the entry has. */
export interface ProxyCommand {
  readonly command: string;
  readonly args: readonly string[];
  /** OpenCode wants the command and its arguments in one list. */
  readonly isOneList: boolean;
  /** The variables that Codex must be told to pass on. */
  readonly variables: readonly string[];
}

const ADDRESS_KEYS = ['command', 'url', 'serverUrl', 'httpUrl'];
const HEADER_KEYS = ['headers', 'http_headers', 'env_http_headers', 'bearer_token', 'bearer_token_env_var'];
export const UNKNOWN_LAYOUT = 'it is laid out in a way that cannot be edited safely';

const quoted = (words: readonly string[]) => words.map((word) => JSON.stringify(word)).join(', ');

export function jsonNodeAt(text: string, keys: JsonPath): Node | undefined {
  const root = parseTree(text.replace(/^\uFEFF/, ' '));
  return root && findNodeAtLocation(root, [...keys]);
}

/** Edits the text itself, so that all else in the entry stays as it was written. */
export function editJsonEntry(text: string, keys: JsonPath, proxy: ProxyCommand): EntryEdit {
  const node = jsonNodeAt(text, keys);
  if (!node) throw new InputError(UNKNOWN_LAYOUT);
  const before = text.slice(node.offset, node.offset + node.length);
  let after = before;
  const find = (key: string) => jsonNodeAt(after, [key]);
  const replace = ({ offset, length }: Pick<Node, 'offset' | 'length'>, content: string) => {
    after = after.slice(0, offset) + content + after.slice(offset + length);
  };
  const remove = (key: string) => {
    const property = find(key)?.parent;
    if (!property) return;
    const previous = property.parent?.children?.findLast(({ offset }) => offset < property.offset);
    const following = commaAfter(after, property);
    const comma = following ?? (previous && commaAfter(after, previous));
    const space = /(?:\r?\n)?[ \t]*$/.exec(after.slice(0, property.offset))?.[0] ?? '';
    // The line break stays if something follows on the line, which a comment above would otherwise swallow.
    const endsLine = /^,?[ \t]*\r?\n/.test(after.slice(property.offset + property.length));
    const lead = endsLine ? space.length : 0;
    if (following !== undefined) replace({ offset: following, length: 1 }, '');
    replace({ offset: property.offset - lead, length: property.length + lead }, '');
    if (following === undefined && comma !== undefined) replace({ offset: comma, length: 1 }, '');
  };

  const wholeCommand = quoted([proxy.command, ...proxy.args]);
  const list = find('command');
  if (list?.type === 'array') {
    replace({ offset: list.offset + 1, length: 0 }, `${wholeCommand}, `);
    return { offset: node.offset, before, after };
  }
  const [addressKey = '', ...sameAddress] = ADDRESS_KEYS.filter((key) => find(key)?.type === 'string');
  if (addressKey !== 'command') {
    for (const key of [...sameAddress, ...HEADER_KEYS, 'args', 'oauth']) remove(key);
    for (const key of ['type', 'transport']) {
      const type = find(key);
      if (type) replace(type, proxy.isOneList ? '"local"' : '"stdio"');
    }
  }
  const args = find('args');
  if (args)
    replace({ offset: args.offset + 1, length: 0 }, quoted(proxy.args) + (args.children?.length ? ', ' : ''));
  const address = find(addressKey)?.parent;
  if (!address) throw new InputError(UNKNOWN_LAYOUT);
  const gap = /\r?\n[ \t]*$/.exec(after.slice(0, address.offset))?.[0] ?? ' ';
  const apart = `${quoted([proxy.command])}${args ? '' : `,${gap}"args": [${quoted(proxy.args)}]`}`;
  replace(address, `"command": ${proxy.isOneList ? `[${wholeCommand}]` : apart}`);
  return { offset: node.offset, before, after };
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Edits an entry that is a table of its own, as Codex writes it. */
export function editTomlEntry(text: string, { line }: ConfigEntry, proxy: ProxyCommand): EntryEdit {
  const lines = text.split(/(?<=\n)/);
  const [header = '', ...rest] = lines.slice(line - 1);
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const statements = tomlStatements(rest);
  const has = (wanted: string) => statements.some(({ key }) => key === wanted);
  const edited = statements.map(({ key, source, value }) => {
    if (HEADER_KEYS.includes(key)) return '';
    if (key === 'args') {
      const comma = Array.isArray(value) && value.length > 0 ? ', ' : '';
      return source.replace('[', () => `[${quoted(proxy.args)}${comma}`);
    }
    if (!ADDRESS_KEYS.includes(key)) return source;
    return source.replace(/^([ \t]*)[^=]+=\s*(?:"(?:[^"\\]|\\.)*"|'[^']*')/, (_, indent: string) =>
      [
        `command = ${quoted([proxy.command])}`,
        ...(has('args') ? [] : [`args = [${quoted(proxy.args)}]`]),
        ...(proxy.variables.length > 0 ? [`env_vars = [${quoted(proxy.variables)}]`] : []),
      ]
        .map((statement) => indent + statement)
        .join(newline),
    );
  });
  return {
    offset: lines.slice(0, line - 1).join('').length,
    before: (header + statements.map(({ source }) => source).join('')).trimEnd(),
    after: (header + edited.join('')).trimEnd(),
  };
}

/** The statements up to the next table. The parser keeps no positions, so lines are added until they parse. */
function tomlStatements(lines: readonly string[]): { key: string; value: unknown; source: string }[] {
  const statements = [];
  let source = '';
  for (const line of lines) {
    if (source === '' && line.trimStart().startsWith('[')) break;
    source += line;
    try {
      const [key = '', value] = Object.entries(parseToml(source))[0] ?? [];
      statements.push({ key, value, source });
      source = '';
    } catch {
      // The value goes on in the next line.
    }
  }
  return statements;
}
