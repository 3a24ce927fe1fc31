import { createRequire } from 'node:module';
import type { Pair, ParsedNode } from 'yaml';
import { nestsDeeperThan } from '../../../json/values.js';
import { InputError, messageOf } from '../errors.js';
import { lineError } from './file-mistakes.js';
import { addChild, type LineTree, lineFinder } from './line-finder.js';
import type { ParsedFile } from './parse-file.js';
import { MAX_FILE_DEPTH, TOO_DEEP } from './parse-json.js';

/** Enough for a large shared block in each of thousands of entries. */
const MAX_ALIASED_VALUES = 2_000_000;

type YamlPair = Pair<ParsedNode, ParsedNode | null>;

interface Anchor {
  readonly node: ParsedNode;
  readonly lines: LineTree;
  /** How many values it holds. Unset until its end is reached. */
  size?: number;
}

/** The library's own search for duplicate keys and for anchors takes quadratic time, so both are done here. */
export function parseYaml(text: string, path: string): ParsedFile {
  const yaml: typeof import('yaml') = createRequire(import.meta.url)('yaml');
  const lineCounter = new yaml.LineCounter();
  const document = yaml.parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    uniqueKeys: false,
  });
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const errorAt = (offset: number, problem: string) => lineError(path, lineAt(offset), problem);

  const [error] = document.errors;
  if (error?.code === 'MULTIPLE_DOCS') throw errorAt(error.pos[0], 'a second YAML document begins here');
  if (error) throw errorAt(error.pos[0], `not valid YAML (${error.message})`);
  if (document.contents === null) throw new InputError(`${path} is empty`);

  const anchors = new Map<string, Anchor>();
  let values = 0;
  let aliasedValues = 0;

  function resolveAlias(name: string, offset: number, lines: LineTree): ParsedNode {
    const anchor = anchors.get(name);
    if (!anchor) throw errorAt(offset, `not valid YAML (*${name} has no anchor &${name} before it)`);
    if (anchor.size === undefined) throw errorAt(offset, `*${name} refers to itself`);
    values += anchor.size;
    aliasedValues += anchor.size;
    if (aliasedValues > MAX_ALIASED_VALUES)
      throw errorAt(offset, `aliases repeat more than ${MAX_ALIASED_VALUES} values`);
    lines.children = anchor.lines.children;
    return anchor.node;
  }

  /** Checks a node and fills in its lines. Returns the node, or for an alias the node that it stands for. */
  function walk(node: ParsedNode, lines: LineTree, depth: number): ParsedNode {
    if (depth > MAX_FILE_DEPTH) throw errorAt(node.range[0], TOO_DEEP);
    if (yaml.isAlias(node)) return resolveAlias(node.source, node.range[0], lines);
    const anchor: Anchor = { node, lines };
    if (node.anchor) anchors.set(node.anchor, anchor);
    const valuesBefore = values++;
    if (yaml.isCollection(node)) walkItems(node.items, lines, depth + 1);
    anchor.size = values - valuesBefore;
    return node;
  }

  function walkItems(items: (ParsedNode | YamlPair)[], lines: LineTree, depth: number): void {
    const keys = new Set<unknown>();
    for (const [index, item] of items.entries()) {
      const [offset] = (yaml.isPair(item) ? item.key : item).range;
      const child = { line: lineAt(offset) };
      if (!yaml.isPair(item)) {
        items[index] = walk(item, addChild(lines, index, child), depth);
        continue;
      }
      item.key = walk(item.key, child, depth);
      if (!yaml.isScalar(item.key)) throw errorAt(offset, 'text that begins with {{ needs quotes in YAML');
      if (keys.has(item.key.value)) throw errorAt(offset, 'not valid YAML (Map keys must be unique)');
      keys.add(item.key.value);
      item.value &&= walk(item.value, addChild(lines, String(item.key.value), child), depth);
    }
  }

  const root = { line: lineAt(document.contents.range[0]) };
  walk(document.contents, root, 0);
  let value: unknown;
  try {
    value = document.toJS();
  } catch (cause) {
    throw new InputError(`${path}: not valid YAML (${messageOf(cause)})`, { cause });
  }
  // Aliases can nest a value deeper than the text does.
  if (nestsDeeperThan(value, MAX_FILE_DEPTH)) throw new InputError(`${path} is ${TOO_DEEP}`);
  return { path, value, lineOf: lineFinder(() => root) };
}
