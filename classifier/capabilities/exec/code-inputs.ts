import type { EffectVerdict } from '../../effect/judge-effect.js';
import { EFFECT } from '../../lexicons/effect.js';
import { type Action, does } from '../../reading/actions.js';
import type { ToolInput } from '../../reading/inputs.js';
import type { ParsedTool } from '../../reading/parsed-tool.js';
import { listedWords, type Span } from '../../reading/span.js';
import { ownActions } from './code-actions.js';
import { EXEC } from './lexicon.js';

/** How far into a parameter's description the word for code may stand and still say what the parameter is. */
const HEAD_WORDS = 4;
const MIN_LISTED_OPTIONS = 3;

/** The parameters in which a caller could write code. None, when the tool takes its command from a list. */
export function writableInputs(tool: ParsedTool): ToolInput[] {
  const isListed = (input: ToolInput) =>
    input.kind === 'choice' || input.description?.has(EXEC.listsOptions) === true;
  const listed = tool.inputs.filter(
    (input) => input.name.is(EXEC.commandParameters) && !input.name.is(EXEC.shells) && isListed(input),
  );
  const writable = tool.inputs.filter(
    (input) =>
      (input.kind === 'text' || input.kind === 'other') &&
      !input.name.endsWith(EXEC.references) &&
      !listed.includes(input),
  );
  const takesCode = ({ name }: ToolInput) =>
    name.endsWith(EXEC.commandParameters) || name.endsWith(EXEC.codeParameters);
  return listed.length === 0 || writable.some(takesCode) ? writable : [];
}

function isCodeName({ name }: ToolInput): boolean {
  return name.endsWith(EXEC.codeParameters) || name.endsWith(EXEC.argumentParameters);
}

/** A free-text `command`, `cmd`, `script` or `shell` counts, unless the definition gives it another meaning. */
export function commandInput(input: ToolInput, tool: ParsedTool, verdict: EffectVerdict): Span | undefined {
  if (input.kind !== 'text' || !input.name.endsWith(EXEC.commandParameters) || isOtherText(input))
    return undefined;
  if (tool.says(EXEC.notCode) || tool.lead[0]?.context.has(EXEC.predefined)) return undefined;
  if (input.name.is(EXEC.stepCommands) && input.required) return input.name;
  const isRun = saysItRuns(tool);
  // The tool explains, checks or stores commands: that accounts for the parameter.
  const isSubject = tool.mentions(EXEC.commands, EXEC.code, EXEC.shell) !== undefined;
  const documents =
    verdict.effect === 'read' &&
    !isRun &&
    tool.mentions(EFFECT.information) &&
    !tool.says(EXEC.runtimes, EXEC.freedom);
  if (isSubject && (verdict.plainlyReads || documents)) return undefined;

  const described = describedAsRun(input);
  if (described) return described;
  if (hasOtherMeaning(input, verdict, isRun)) return undefined;
  if (
    !isRun &&
    !tool.mentions(EXEC.jobs) &&
    tool.lead.some((action) => does(action, EXEC.shelves) && action.object.find(EXEC.commands, EXEC.code))
  )
    return undefined;
  if (isRun || input.description?.has(EXEC.shell) || tool.mentions(EXEC.shell)) return input.name;
  if (tool.mentions(EXEC.jobs) && !input.name.is(EXEC.code)) return input.name;
  // "Processes a voice command" gives the word a meaning of its own, and "saves a script" does not run it.
  const handles = (action: Action) => does(action, EXEC.keeps, EXEC.interprets);
  const isStored = (isSubject || input.name.is(EXEC.code)) && tool.actions.some(handles);
  return input.name.is(EXEC.commandParameters) && !isStored ? input.name : undefined;
}

/** Its description makes it a path, one of a few words, or something that a reading tool looks at. */
function hasOtherMeaning({ description }: ToolInput, verdict: EffectVerdict, isRun: boolean): boolean {
  if (!description || description.has(EXEC.shell)) return false;
  if (verdict.effect === 'read') return !description.has(EXEC.commands) || description.has(EXEC.lookedUp);
  if (description.slice(description.from, description.from + 2).has(EXEC.references)) return true;
  return !isRun && listedWords(description).length >= MIN_LISTED_OPTIONS;
}

/** `code`, `expression`, `args` or any other parameter counts only when the description backs it. */
export function backedCodeInput(input: ToolInput, tool: ParsedTool): Span | undefined {
  if (input.kind !== 'text' || input.name.endsWith(EXEC.commandParameters)) return undefined;
  const { name } = input;
  const isCode = name.endsWith(EXEC.codeParameters);
  if (isOtherText(input)) return undefined;
  const described = describedAsRun(input);
  if (described) return described;
  if (name.endsWith(EXEC.argumentParameters)) return isPassthrough(input, tool) ? name : undefined;
  if (isCode && tool.named.length === 0 && tool.name.is(EXEC.languages)) return name;

  const language = input.description?.has(EXEC.references) ? undefined : input.find(EXEC.languages);
  if (!(language || isCode) || !saysItRuns(tool) || tool.says(EXEC.notCode)) return undefined;
  const isBacked = tool.mentions(EXEC.languages, EXEC.runtimes, EXEC.shell) !== undefined;
  return language ?? (isBacked || (name.is(EXEC.code) && tool.name.has(EXEC.runs)) ? name : undefined);
}

export function isOtherText(input: ToolInput): boolean {
  return Boolean(
    input.find(EXEC.notCode) ?? input.find(EXEC.predefined) ?? input.description?.has(EXEC.listsOptions),
  );
}

/** "The Python code to execute." */
function describedAsRun(input: ToolInput): Span | undefined {
  const { description, name } = input;
  const code = description?.find(EXEC.shell, EXEC.languages, EXEC.code, EXEC.commands);
  const run = description?.find(EXEC.running);
  if (!description || !code || !run || description.slice(description.from, run.from).has(EXEC.references))
    return undefined;
  const isAboutCode =
    name.endsWith(EXEC.commandParameters) || isCodeName(input) || code.from - description.from < HEAD_WORDS;
  return isAboutCode ? code.through(run) : undefined;
}

function saysItRuns(tool: ParsedTool): boolean {
  const runs = (action: Action) => does(action, EXEC.runs, EXEC.calls) && !action.object.has(EXEC.aboutCode);
  // `run_semgrep`, "Runs a scan on the code": the description tells what the name's verb runs.
  const [lead] = tool.lead;
  const runsCheck = lead !== undefined && does(lead, EXEC.runs) && lead.object.has(EXEC.aboutCode);
  return (!runsCheck && ownActions(tool).some(runs)) || tool.says(EXEC.running) !== undefined;
}

/** Free arguments to a whole command-line program, as against options to one fixed job. */
function isPassthrough(input: ToolInput, tool: ParsedTool): boolean {
  if (tool.lead.some((action) => does(action, EXEC.runs) && action.object.is(EXEC.programs))) return true;
  if (tool.says(EXEC.freedom)) return tool.mentions(EXEC.shell, EXEC.commands) !== undefined;
  return (
    input.required &&
    tool.named.every(({ kind }) => kind === 'light') &&
    tool.mentions(EXEC.shell) !== undefined
  );
}
