import { isObject, type JsonObject, textOf } from '../../../json/values.js';
import { cardTools } from '../../../scoring/card/card-tools.js';
import { InputError } from '../errors.js';
import { parseJsonDocuments } from './parse-file.js';
import { type ReadOptions, readText, sourceName } from './read-text.js';

const EXPECTED =
  'expected an array of tools, {"tools": […]}, a tools/list reply, a server card or JSON lines';
const SCHEMA_KEYS = ['inputSchema', 'input_schema'];
const SERVER_KEYS = ['tools', 'serverInfo', 'remotes', 'endpoints', 'transport', 'capabilities', 'version'];
const EVENT_STREAM_START = /^\s*(?:(?:event|data|id|retry):|: )/;

/** What a saved file says that a server offers. */
export interface SavedSurface {
  readonly tools: unknown[];
  /** `null` when the file has none to show, which is not the same as an empty list. */
  readonly prompts: unknown[] | null;
  readonly instructions: string | null;
}

/** Reads an array of tools, `{tools}`, a JSON-RPC reply, a server card, one tool, or JSON lines of these. */
export async function readToolFile(path: string, options: ReadOptions = {}): Promise<unknown[]> {
  return (await readSurfaceFile(path, options)).tools;
}

/** Like `readToolFile`, with the prompts and instructions that the file holds beside its tools. */
export async function readSurfaceFile(path: string, options: ReadOptions = {}): Promise<SavedSurface> {
  const source = sourceName(path);
  const documents = parseDocuments(await readText(path, options), source);
  const items = documents.flatMap((document) => (Array.isArray(document) ? document : [document]));
  // The members of a plain array are tools, whatever other keys they carry.
  const isPlainList = documents.every(Array.isArray) && !items.some(isMessage);
  if (isPlainList && (items.length === 0 || items.some((item) => isTool(item) || isNamedAlone(item)))) {
    return { tools: items, prompts: null, instructions: null };
  }

  const contents = items.map((item) => (isMessage(item) ? resultOf(item) : item));
  const holders = contents.filter(isObject).filter((content) => !isTool(content));
  const listsTools = contents.some(isTool) || holders.some(cardTools);
  if (!listsTools) throw new InputError(refusalIn(items, source) ?? `${source} lists no tools: ${EXPECTED}`);
  // A reply that promises another page, then an error, is a list that broke off.
  const refusal =
    holders.findLast(cardTools)?.nextCursor === undefined ? undefined : refusalIn(items, source);
  if (refusal) throw new InputError(refusal);
  const promptLists = holders.map(({ prompts }) => prompts).filter(isDefinitionList);
  return {
    tools: items.flatMap(toolsOf),
    prompts: promptLists.length > 0 ? promptLists.flat() : null,
    instructions: holders.map(({ instructions }) => textOf(instructions)).find(Boolean) ?? null,
  };
}

function parseDocuments(text: string, source: string): unknown[] {
  // `curl` saves a Streamable HTTP reply with its event framing. Blanking it keeps the line numbers.
  const json = EVENT_STREAM_START.test(text) ? text.replace(/^(?:data:|(?:event|id|retry)?:.*)/gm, '') : text;
  return parseJsonDocuments(json, source).map(({ value }) => value);
}

function toolsOf(item: unknown): unknown[] {
  if (isMessage(item)) return cardTools(resultOf(item)) ?? [];
  return (isObject(item) && !isTool(item) && cardTools(item)) || [item];
}

function isTool(item: unknown): boolean {
  if (!isObject(item)) return false;
  if (SCHEMA_KEYS.some((key) => key in item)) return true;
  return typeof item.name === 'string' && !SERVER_KEYS.some((key) => key in item);
}

/** In a list, an object with a name and no tools of its own can only be a tool. */
function isNamedAlone(item: unknown): boolean {
  return isObject(item) && typeof item.name === 'string' && cardTools(item) === null;
}

function isMessage(item: unknown): item is JsonObject {
  return isObject(item) && !isTool(item) && ('jsonrpc' in item || isObject(item.result));
}

function resultOf(message: JsonObject): JsonObject {
  return isObject(message.result) ? message.result : {};
}

function isDefinitionList(value: unknown): value is JsonObject[] {
  return Array.isArray(value) && value.every(isObject);
}

function refusalIn(items: readonly unknown[], source: string): string | undefined {
  const error = items.filter(isMessage).find((message) => isObject(message.error))?.error;
  if (!isObject(error)) return undefined;
  return `${source} holds a JSON-RPC error, not tools: ${textOf(error.message) ?? 'it has no message'}`;
}
