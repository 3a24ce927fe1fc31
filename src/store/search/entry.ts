import { isObject } from '../../../json/values.js';
import type { Observation } from '../../../scoring/observation/observation.js';
import { listOf } from '../../../scoring/observation/read-list.js';
import type { Report } from '../../../scoring/report.js';
import { type Facts, factsVector } from './facts.js';
import { MARKED } from './lexemes.js';
import { STOP_WORDS, spellingsOf, wordsOf } from './words.js';

/** A description says what the tool does at its start. The rest is about how to call it. */
export const MAX_DESCRIPTION_LENGTH = 300;
const MAX_NAME_LENGTH = 200;
export const MAX_TOOLS = 2000;
const MIN_ENDING_LENGTH = 3;
/** PostgreSQL keeps no more for one word, and refuses a `tsvector` of over 1 MB. */
const MAX_POSITIONS = 255;
const MAX_VECTOR_BYTES = 900_000;
/** Positions. */
const LISTING = 1;
const FIRST_TOOL = 2;

export interface SearchableTool {
  readonly name: string;
  /** Its first 300 characters, on one line. */
  readonly description: string;
}

interface Listed {
  readonly name: string;
  readonly title: string | null;
  readonly description: string | null;
}

/** The tools that we saw, without the poisoned ones, so that no search can find or show such a passage. */
export function searchableTools(report: Report, observation: Observation): SearchableTool[] {
  const tools = report.tools ?? [];
  const lists = observation.endpoints.flatMap((endpoint) => {
    const list = endpoint.probed && endpoint.url === report.url ? listOf(endpoint.probes, 'tools') : null;
    return list?.state === 'ok' && list.value.items.length === tools.length ? [list.value.items] : [];
  });
  return tools.slice(0, MAX_TOOLS).flatMap(({ name, poisoned }, index) => {
    if (poisoned) return [];
    // Packages share the `url` null. Where their texts differ, we can't tell which one was found clean.
    const [text = '', ...others] = lists.map((list) => descriptionOf(list[index]));
    const description = others.every((other) => other === text) ? text : '';
    return { name: name.slice(0, MAX_NAME_LENGTH), description };
  });
}

function descriptionOf(tool: unknown): string {
  if (!isObject(tool) || typeof tool.description !== 'string') return '';
  const line = tool.description
    .slice(0, 4 * MAX_DESCRIPTION_LENGTH)
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
  if (line.length <= MAX_DESCRIPTION_LENGTH) return line;
  return `${line.slice(0, MAX_DESCRIPTION_LENGTH).replace(/ \S{0,40}$/, '')}…`;
}

/** The words of a server's name and title. They count as part of each tool, for "github create issue". */
export function nameSpellings({ name, title }: Omit<Listed, 'description'>): string[] {
  return spellingsOf(wordsOf(`${name} ${title ?? ''}`));
}

/** A server's row of `search_entries`. */
export function searchEntry(
  server: Listed & Facts & { server_id: number },
  tools: readonly SearchableTool[],
) {
  return {
    server_id: server.server_id,
    words: `${searchVector(server, tools)} ${factsVector(server)}`,
    tools: JSON.stringify(tools),
  };
}

/** The text of a `tsvector` of a server's words. */
export function searchVector(server: Listed, tools: readonly SearchableTool[]): string {
  const positions = new Map<string, number[]>();
  let bytes = 0;
  const add = (lexeme: string, position: number) => {
    if (bytes > MAX_VECTOR_BYTES) return;
    const known = positions.get(lexeme);
    if (!known) positions.set(lexeme, [position]);
    else if (known.length < MAX_POSITIONS && known.at(-1) !== position) known.push(position);
    bytes += known ? 2 : 3 * lexeme.length + 10;
  };

  const inName = [...new Set(nameSpellings(server))];
  add(MARKED.fullName(server.name), LISTING);
  for (const name of shortNames(server)) add(MARKED.shortName(wordsOf(name)), LISTING);
  for (const word of [...inName, ...spellingsOf(wordsOf(server.description ?? ''))]) {
    add(word, LISTING);
    if (!STOP_WORDS.has(word)) add(MARKED.inListing(word), LISTING);
  }
  for (const { whole } of wordsOf(server.name)) for (const ending of endingsOf(whole)) add(ending, LISTING);
  const nameLexemes = inName.flatMap((word) => [word, MARKED.inName(word)]);
  for (const lexeme of nameLexemes) add(lexeme, LISTING);

  // Names come first, so that a huge server loses only descriptions.
  for (const [index, tool] of tools.entries()) {
    const name = wordsOf(tool.name);
    const lexemes = spellingsOf(name).flatMap((word) => [word, MARKED.inToolName(word)]);
    for (const lexeme of [MARKED.wholeToolName(name), ...lexemes, ...nameLexemes])
      add(lexeme, FIRST_TOOL + index);
  }
  for (const [index, { description }] of tools.entries()) {
    for (const word of spellingsOf(wordsOf(description)))
      if (!STOP_WORDS.has(word)) add(word, FIRST_TOOL + index);
  }
  return Array.from(positions, ([lexeme, places]) => `'${lexeme}':${places}`).join(' ');
}

/** What people call it: `weather` for `com.example/weather`, and `example` for `com.example/mcp`. */
function shortNames({ name, title }: Listed): string[] {
  const own = name.replace(/\/mcp(?:-server)?$/i, '');
  return [own.slice(own.lastIndexOf(own === name ? '/' : '.') + 1), ...(title ? [title] : [])];
}

/** With these, "weather" finds `openweather`. */
function endingsOf(word: string): string[] {
  const characters = [...word];
  return characters.slice(MIN_ENDING_LENGTH).map((_, index) => characters.slice(index + 1).join(''));
}
