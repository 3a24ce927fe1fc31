import { InputError, messageOf } from '../errors.js';
import { type JsonPath, lineFinder } from './line-finder.js';
import { MAX_FILE_DEPTH, parseJson } from './parse-json.js';

/** A file's data, and where in the file each part of it stands. */
export interface Located {
  readonly value: unknown;
  /** The line of a place, or of the nearest thing around it that is there. */
  readonly lineOf: (path: JsonPath) => number;
}

/** Enough for a shared block in each of thousands of entries; the library counts nested uses as a product. */
const MAX_ALIASES = 20_000;

export function isJsonPath(path: string): boolean {
  return /\.jsonc?$/i.test(path);
}

/** Parses JSON or YAML, by the name of `source`. Errors name it and the line. */
export async function parseLocated(text: string, source: string): Promise<Located> {
  if (isJsonPath(source)) return { value: parseJson(text, source), lineOf: lineFinder(text) };
  return parseYaml(text, source);
}

async function parseYaml(text: string, source: string): Promise<Located> {
  const { isAlias, isCollection, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } =
    await import('yaml');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;
  const mistake = (offset: number | undefined, problem: string) =>
    new InputError(`${source}, line ${lineAt(offset)}: ${problem}`);

  const [error] = document.errors;
  if (error?.code === 'MULTIPLE_DOCS') throw mistake(error.pos[0], 'a second YAML document begins here');
  if (error) throw mistake(error.pos[0], `not valid YAML (${error.message})`);
  if (document.contents === null) throw new InputError(`${source} is empty`);
  visit(document, {
    Pair(_, { key }, ancestors) {
      const offset = isNode(key) ? key.range?.[0] : undefined;
      if (isCollection(key)) throw mistake(offset, 'text that begins with {{ needs quotes in YAML');
      if (ancestors.length > 2 * MAX_FILE_DEPTH)
        throw mistake(offset, `nested more than ${MAX_FILE_DEPTH} deep`);
    },
    Alias(_, alias, ancestors) {
      const isOwnAnchor = (node: unknown) => isNode(node) && !isAlias(node) && node.anchor === alias.source;
      if (ancestors.some(isOwnAnchor)) throw mistake(alias.range?.[0], `*${alias.source} refers to itself`);
    },
  });

  const lineOf = (path: JsonPath) => {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0];
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(document);
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
        : undefined;
      const start: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
      if (!isNode(start)) break;
      offset = start.range?.[0];
      node = pair ? pair.value : start;
    }
    return lineAt(offset);
  };
  try {
    return { value: document.toJS({ maxAliasCount: MAX_ALIASES }), lineOf };
  } catch (cause) {
    throw new InputError(`${source}: not valid YAML (${messageOf(cause)})`, { cause });
  }
}
