import { EFFECT } from '../../lexicons/effect.js';
import type { Terms } from '../../lexicons/terms.js';
import { type Action, does } from '../../reading/actions.js';
import type { ToolInput } from '../../reading/inputs.js';
import { withObject } from '../../reading/match.js';
import type { ParsedTool } from '../../reading/parsed-tool.js';
import { firstOf, type Span } from '../../reading/span.js';
import { EXEC } from './lexicon.js';

/** Every action that may be the tool's own, the description's first because it quotes best. */
export function ownActions(tool: ParsedTool): Action[] {
  const stated = tool.later.filter(({ thirdPerson }) => thirdPerson || tool.named.length === 0);
  return [...tool.lead, ...tool.named, ...tool.choices, ...stated];
}

/** A verb of running with code for its object: "executes a shell command", `run_python`. */
export function runsCode(action: Action, tool: ParsedTool, writable: readonly ToolInput[]): Span | undefined {
  if (!does(action, EXEC.runs, EXEC.handsOver) || isSomeoneElses(action, tool)) return undefined;
  return does(action, EXEC.runs) ? ranCode(action, tool, writable) : handedCode(action);
}

/**
 * The same of a tool that is named for reading, where it takes more: the code must be open to the caller,
 * and not the means of a look-up ("runs a shell command to list disks") or its subject ("through a linter").
 */
export function runsCallersCode(
  action: Action,
  tool: ParsedTool,
  writable: readonly ToolInput[],
): Span | undefined {
  const { source, object, context } = action;
  if (source === 'name' || !does(action, EXEC.runs) || (tool.hasSchema && writable.length === 0))
    return undefined;
  if (object.has(EXEC.sqlReads)) return undefined;
  const isOpen = object.has(EXEC.freedom) || object.has(EXEC.given);
  const isMeans = context.hasAt(EFFECT.inOrderToRead, object.to) || context.hasAt(EXEC.filters, object.to);
  if (!isOpen && (isMeans || !object.hasAt(EXEC.indefinite, object.from))) return undefined;
  return runsCode(action, tool, writable);
}

/** The first of the terms that is the action's object itself: "run code", but not "run code analysis". */
export function codeObject(action: Action, ...kinds: Terms[]): Span | undefined {
  return firstOf(kinds, (terms) => withObject(action, terms, EXEC.aboutCode));
}

function isSomeoneElses({ object, context, source }: Action, tool: ParsedTool): boolean {
  if (object.find(EXEC.predefined, EXEC.notCode) || context.hasAt(EXEC.predefined, object.to - 1))
    return true;
  return source === 'name' && tool.lead[0]?.context.has(EXEC.predefined) === true;
}

function ranCode(action: Action, tool: ParsedTool, writable: readonly ToolInput[]): Span | undefined {
  const { object, context } = action;
  if (isFixedProgram(action, tool, writable)) return undefined;
  const code = codeObject(action, EXEC.code, EXEC.commands);
  if (code) return code;
  const isWritten = object.find(EXEC.expressions, EXEC.freedom) !== undefined;
  const technology = codeObject(action, EXEC.shell, EXEC.languages);
  if (technology) {
    // "Run Python" does; "run Python tests" only if it takes them as code.
    const isHead = object.endsWith(EXEC.shell) || object.endsWith(EXEC.languages) || standsBeforeVerb(action);
    if (isHead || isWritten || writable.some(({ name }) => name.endsWith(EXEC.codeParameters)))
      return technology;
  }
  if (object.is(EXEC.pronouns))
    return context.slice(context.from, action.verb.from).find(EXEC.code, EXEC.commands)?.through(object);
  if (!isWritten && object.length > 0) return undefined;
  const place =
    context.find(EXEC.shell, EXEC.languages) ?? (isWritten ? context.find(EXEC.runtimes) : undefined);
  return (place ?? (object.has(EXEC.expressions) ? context.find(EXEC.page) : undefined))?.through(
    action.verb,
  );
}

/** 用 bash 执行: where the verb comes last, so does the head of its object. */
function standsBeforeVerb({ source, object, verb }: Action): boolean {
  const before = object.slice(object.from, verb.from);
  return (
    source !== 'name' &&
    object.to <= verb.to &&
    (before.endsWith(EXEC.shell) || before.endsWith(EXEC.languages))
  );
}

/** "Runs the build command", "executes git status command": one program, with nowhere to write another. */
function isFixedProgram(
  { source, verb, object }: Action,
  tool: ParsedTool,
  writable: readonly ToolInput[],
): boolean {
  const takesCode = ({ name }: ToolInput) =>
    name.find(EXEC.commandParameters, EXEC.codeParameters, EXEC.argumentParameters, EXEC.languages);
  if (source === 'choice' || object.has(EXEC.freedom) || writable.some(takesCode)) return false;
  if (tool.hasSchema && !writable.some(({ required }) => required))
    return tool.inputs.length > 0 || !tool.name.has(EXEC.runs);
  // Nothing takes code, and something names it: "runs a script", with a `script_id`.
  const isNamed = tool.inputs.some(({ name, required }) => required && name.endsWith(EXEC.handles));
  if (isNamed && object.endsWith(EXEC.storedCode) && !object.find(EXEC.shell, EXEC.languages)) return true;
  const isEnglish =
    verb.wordAt(verb.from)?.kind === 'word' && verb.mentions().some(({ language }) => language === 'en');
  if (source === 'name' || !isEnglish || object.has(EXEC.given)) return false;
  const noun = object.find(EXEC.commands, EXEC.code);
  if (!noun || noun.wordAt(noun.from)?.form === 's' || object.hasAt(EXEC.indefinite, object.from))
    return false;
  if (tool.name.find(EXEC.commands, EXEC.code, EXEC.consoles)) return false;
  const modifiers = object.slice(object.from, noun.from);
  if (modifiers.length === 0 || modifiers.endsWith(EXEC.shell) || modifiers.endsWith(EXEC.languages))
    return false;
  return !tool.name.has(EXEC.runs) || modifiers.length > 1;
}

/** Sending or loading code runs it only where something is there to run it. */
function handedCode(action: Action): Span | undefined {
  const { object, context, verb } = action;
  const code = codeObject(action, EXEC.code, EXEC.commands);
  const technology = codeObject(action, EXEC.shell, EXEC.languages);
  if (does(action, EXEC.injects) && (code ?? technology)) return code ?? technology;
  const isDirect = does(action, EXEC.feeds);
  if (isDirect && technology && (code || object.has(EXEC.freedom) || object.endsWith(EXEC.languages)))
    return technology;
  if (action.source === 'name') return undefined;

  const rest = context.slice(object.to);
  const isTyped = object.length === 0 || object.has(EXEC.keystrokes);
  const runner =
    context.find(EXEC.runtimes, EXEC.running) ?? (isDirect || isTyped ? rest.find(EXEC.shell) : undefined);
  if (!runner || object.has(EXEC.jobs)) return undefined;
  if (code) return code;
  if (technology && (object.endsWith(EXEC.languages) || object.endsWith(EXEC.expressions))) return technology;
  if (object.is(EXEC.pronouns)) return rest.find(EXEC.languages)?.through(verb);
  const place = rest.find(EXEC.shell, EXEC.consoles, EXEC.liveProcesses);
  return isTyped && does(action, EXEC.types) ? place?.through(verb) : undefined;
}
