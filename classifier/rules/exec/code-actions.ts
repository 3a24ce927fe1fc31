import { EXEC } from '../../lexicons/exec.js';
import type { Terms } from '../../lexicons/terms.js';
import { type Action, does } from '../../reading/actions.js';
import type { Input } from '../../reading/inputs.js';
import type { Reading } from '../../reading/reading.js';
import { firstOf, type Span } from '../../reading/span.js';
import { withObject } from '../match.js';

/** Every action that may be the tool's own, the description's first because it quotes best. */
export function ownActions(tool: Reading): Action[] {
  const stated = tool.later.filter(({ thirdPerson }) => thirdPerson || tool.named.length === 0);
  return [...tool.lead, ...tool.named, ...tool.choices, ...stated];
}

/** A verb of running with code for its object: "executes a shell command", `run_python`. */
export function runsCode(action: Action, tool: Reading, writable: readonly Input[]): Span | undefined {
  if (!does(action, EXEC.runs, EXEC.handsOver) || isSomeoneElses(action, tool)) return undefined;
  return does(action, EXEC.runs) ? ranCode(action, tool, writable) : handedCode(action);
}

/** The first of the terms that is the action's object itself: "run code", but not "run code analysis". */
export function codeObject(action: Action, ...kinds: Terms[]): Span | undefined {
  return firstOf(kinds, (terms) => withObject(action, terms, EXEC.aboutCode));
}

function isSomeoneElses({ object, context, source }: Action, tool: Reading): boolean {
  if (object.find(EXEC.predefined, EXEC.notCode) || context.hasAt(EXEC.predefined, object.to - 1))
    return true;
  return source === 'name' && tool.lead[0]?.context.has(EXEC.predefined) === true;
}

function ranCode(action: Action, tool: Reading, writable: readonly Input[]): Span | undefined {
  const { object, context } = action;
  if (isFixedProgram(action, tool, writable)) return undefined;
  const code = codeObject(action, EXEC.code, EXEC.commands);
  if (code) return code;
  const isWritten = object.find(EXEC.expressions, EXEC.freedom) !== undefined;
  const technology = codeObject(action, EXEC.shell, EXEC.languages);
  if (technology) {
    // "Run Python" does; "run Python tests" only if it takes them as code.
    const isHead = object.endsWith(EXEC.shell) || object.endsWith(EXEC.languages);
    if (isHead || isWritten || writable.some(({ name }) => name.endsWith(EXEC.codeParameters)))
      return technology;
  }
  if (!isWritten && object.length > 0) return undefined;
  const place = context.find(EXEC.shell, EXEC.languages);
  return (place ?? (object.has(EXEC.expressions) ? context.find(EXEC.page) : undefined))?.through(
    action.verb,
  );
}

/** "Runs the build command", with nowhere to write one. */
function isFixedProgram({ source, object }: Action, tool: Reading, writable: readonly Input[]): boolean {
  if (source === 'name' || object.has(EXEC.freedom) || tool.name.has(EXEC.runs)) return false;
  if (tool.hasSchema && tool.inputs.length === 0) return true;
  const first = object.wordAt(object.from);
  if (first?.text !== 'the' && first?.kind !== 'identifier') return false;
  const takesCode = ({ name }: Input) =>
    name.find(EXEC.commandParameters, EXEC.codeParameters, EXEC.argumentParameters);
  return !writable.some(takesCode) && !object.has(EXEC.given);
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
  const runner = context.find(EXEC.runtimes, EXEC.running) ?? (isDirect ? rest.find(EXEC.shell) : undefined);
  if (!runner || object.has(EXEC.jobs)) return undefined;
  if (code) return code;
  if (technology && (object.endsWith(EXEC.languages) || object.endsWith(EXEC.expressions))) return technology;
  if (object.is(EXEC.pronouns)) return rest.find(EXEC.languages)?.through(verb);
  return isDirect && (object.length === 0 || object.has(EXEC.keystrokes)) ? runner.through(verb) : undefined;
}
