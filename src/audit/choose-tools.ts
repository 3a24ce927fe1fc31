import { requiredOf, SchemaWalker } from '../../classifier/schema-walker.js';
import { groupByName, isObject, type JsonObject } from '../../json/values.js';
import { InputError } from '../common/errors.js';
import { describeProblems, isPlainRead, smallestArguments, validateValue } from '../mcp/tool-call/index.js';
import { MAX_TOOLS } from './limits.js';
import type { LeftOut } from './types.js';

/** What the user says of the tools. */
export interface ToolChoices {
  /** Tools that may be called whatever they do. */
  readonly allow?: readonly string[];
  /** By tool, in place of made-up ones. Giving them allows nothing. */
  readonly arguments?: ReadonlyMap<string, JsonObject>;
}

export interface ChosenTool {
  readonly name: string;
  readonly definition: JsonObject;
  readonly arguments: JsonObject;
}

const WAITS_BY_NAME = /long[-_]?(?:running|poll)|^(?:wait|await)(?![a-z])/;
const WAITS_BY_DESCRIPTION =
  /\blong[- ](?:running (?:operation|call)|poll)|^(?:waits?|blocks?) (?:for|until)\b/i;

type Listed = ReadonlyMap<string, readonly JsonObject[]>;

/** Decides which tools are called, and with what. No other code allows a call. */
export function chooseTools(
  tools: readonly unknown[],
  choices: ToolChoices,
  hasTime: () => boolean,
): { chosen: ChosenTool[]; leftOut: LeftOut[] } {
  const listed = groupByName(tools.filter((tool) => isObject(tool) && typeof tool.name === 'string'));
  const named = new Set([...(choices.allow ?? []), ...(choices.arguments?.keys() ?? [])]);
  const chosen = [...named].map((name) => chooseNamed(name, listed, choices));
  const leftOut: LeftOut[] = [];
  for (const [name, definitions] of alternatingByRequired(listed)) {
    if (named.has(name)) continue;
    const isFull = chosen.length - named.size >= MAX_TOOLS;
    const choice = hasTime() ? consider(name, definitions, isFull) : 'there was no time to examine it';
    if (typeof choice === 'string') leftOut.push({ tool: name, reason: choice });
    else chosen.push(choice);
  }
  return { chosen, leftOut };
}

/**
 * Tools that need no arguments give the surest answers, and only those that need some can be sent too few.
 * They take turns, so that both kinds are among the first.
 */
function alternatingByRequired(listed: Listed) {
  const turns = { withoutRequired: 0, withRequired: 0.5 };
  return [...listed]
    .map((entry) => {
      const required = requiredOf(new SchemaWalker(entry[1][0]?.inputSchema).partsOf());
      return { entry, turn: turns[required.size === 0 ? 'withoutRequired' : 'withRequired']++ };
    })
    .sort((a, b) => a.turn - b.turn)
    .map(({ entry }) => entry);
}

/** A string is the reason for leaving it out. */
function consider(name: string, definitions: readonly JsonObject[], isFull: boolean): ChosenTool | string {
  const [definition = {}] = definitions;
  const objection = objectionTo(definitions);
  if (objection !== undefined) return objection;
  if (isObject(definition.execution) && definition.execution.taskSupport === 'required') {
    return 'it runs only as a task';
  }
  if (saysItWaits(definition)) return 'it says that it runs long or waits, so a time-out would prove nothing';
  if (isFull) return `${MAX_TOOLS} other tools are called`;
  const built = smallestArguments(definition.inputSchema);
  return built.status === 'built' ? { name, definition, arguments: built.arguments } : built.reason;
}

function saysItWaits({ name, description }: JsonObject): boolean {
  const words = String(name).replace(/([a-z])([A-Z])/g, '$1_$2');
  return (
    WAITS_BY_NAME.test(words.toLowerCase()) ||
    (typeof description === 'string' && WAITS_BY_DESCRIPTION.test(description))
  );
}

function objectionTo([definition, duplicate]: readonly JsonObject[]): string | undefined {
  if (duplicate) return 'several tools have this name, and any of them might run';
  const verdict = isPlainRead(definition);
  return verdict.plain ? undefined : verdict.reason;
}

function chooseNamed(
  name: string,
  listed: Listed,
  { allow = [], arguments: given }: ToolChoices,
): ChosenTool {
  const definitions = listed.get(name) ?? [];
  const [definition] = definitions;
  if (!definition) throw new InputError(`the server lists no tool named ${name}`);
  const objection = allow.includes(name) ? undefined : objectionTo(definitions);
  if (objection !== undefined)
    throw new InputError(`${name} is called only with --tool ${name}: ${objection}`);
  return { name, definition, arguments: argumentsFor(name, definition.inputSchema, given?.get(name)) };
}

function argumentsFor(name: string, schema: unknown, given: JsonObject | undefined): JsonObject {
  if (given === undefined) {
    const built = smallestArguments(schema);
    if (built.status === 'built') return built.arguments;
    throw new InputError(`${name} needs --args: ${built.reason}`);
  }
  const validation = validateValue(schema ?? true, given);
  if (validation.status !== 'invalid') return given;
  throw new InputError(
    `--args for ${name} break its schema: ${describeProblems(validation.problems, 'the whole')}`,
  );
}
