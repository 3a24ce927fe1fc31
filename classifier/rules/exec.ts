import type { RuleId } from '../explanations.js';
import { EXEC } from '../lexicons/exec.js';
import { type Action, does } from '../reading/actions.js';
import type { Input } from '../reading/inputs.js';
import type { Reading } from '../reading/reading.js';
import { findIn, firstOf, type Span } from '../reading/span.js';
import type { EffectVerdict } from './effect.js';
import { type Match, withObject } from './match.js';

/** Whether the tool runs code or commands that the caller writes. */
export function findExec(tool: Reading, verdict: EffectVerdict): Match | undefined {
  const writable = tool.inputs.filter(carriesText);
  if (tool.hasSchema && tool.inputs.length > 0 && writable.length === 0) return undefined;
  if (takesChoiceOfCommand(tool, writable) || onlyLooks(tool, verdict)) return undefined;

  const sql = writableSql(tool, writable, verdict);
  if (sql) return { rule: 'exec_sql', span: sql };
  if (speaksSql(tool) && !tool.mentions(EXEC.shell) && !tool.mentions(EXEC.languages)) return undefined;
  const span =
    firstOf(ownActions(tool), (action) => runsCode(action, tool, writable)) ??
    firstOf(writable, (input) => takesCode(input, tool, verdict)) ??
    namesConsole(tool) ??
    offersRuntime(tool, writable, verdict);
  return span && { rule: ruleFor(span, tool), span };
}

function ownActions(tool: Reading): Action[] {
  const stated = tool.later.filter(({ thirdPerson }) => thirdPerson || tool.named.length === 0);
  return [...tool.lead, ...tool.named, ...tool.choices, ...stated];
}

function carriesText(input: Input): boolean {
  return (input.kind === 'text' || input.kind === 'other') && !input.name.endsWith(EXEC.references);
}

function takesChoiceOfCommand(tool: Reading, writable: readonly Input[]): boolean {
  const isCode = ({ name }: Input) =>
    name.endsWith(EXEC.commandParameters) || name.endsWith(EXEC.codeParameters);
  return (
    tool.inputs.some(
      (input) =>
        input.kind === 'choice' && input.name.is(EXEC.commandParameters) && !input.name.is(EXEC.shells),
    ) && !writable.some(isCode)
  );
}

/** Linting, explaining or fetching code does not run it. */
function onlyLooks(tool: Reading, verdict: EffectVerdict): boolean {
  if (tool.denies(EXEC.runs) && verdict.effect === 'read') return true;
  if (tool.lead.some((action) => does(action, EXEC.runs)))
    return tool.named[0]?.kind === 'read' && !tool.named[0].doubtful;
  return verdict.plainlyReads && !tool.named.some((action) => does(action, EXEC.runs));
}

function speaksSql(tool: Reading): boolean {
  return tool.name.has(EXEC.sql) || tool.lead[0]?.context.has(EXEC.sql) === true;
}

function writableSql(tool: Reading, writable: readonly Input[], verdict: EffectVerdict): Span | undefined {
  const parameter = writable.find(({ name }) => name.endsWith(EXEC.queries) || name.endsWith(EXEC.sql));
  const language = tool.mentions(EXEC.sql) ?? firstOf(writable, (input) => input.find(EXEC.sql));
  if (!language && !tool.mentions(EXEC.databases)) return undefined;
  const texts = [
    tool.name,
    ...tool.description.statements,
    ...(parameter?.description ? [parameter.description] : []),
  ];
  const writes = findIn(texts, EXEC.sqlWrites);
  if (!writes && (findIn(texts, EXEC.sqlReads) || tool.name.has(EXEC.reading) || tool.denies(EXEC.sqlWrites)))
    return undefined;
  if (tool.lead[0]?.object.has(EXEC.predefined) || tool.name.has(EXEC.predefined)) return undefined;

  const statement = firstOf(ownActions(tool), (action) => {
    if (!does(action, EXEC.runs) && !(does(action, EXEC.handsOver) && action.source !== 'name'))
      return undefined;
    return withObject(action, EXEC.sql, EXEC.aboutCode) ?? withObject(action, EXEC.queries, EXEC.aboutCode);
  });
  if (statement) return statement;
  if (!language || verdict.plainlyReads) return undefined;
  const isOpen =
    tool.says(EXEC.freedom) ??
    (tool.named.length === 0 ? writes : undefined) ??
    parameter?.description?.find(EXEC.running);
  return parameter && isOpen ? language : undefined;
}

/** A verb of running with code for its object: "executes a shell command", `run_python`. */
function runsCode(action: Action, tool: Reading, writable: readonly Input[]): Span | undefined {
  const { object, context } = action;
  const isRun = does(action, EXEC.runs);
  if (!isRun && !does(action, EXEC.handsOver)) return undefined;
  if (object.has(EXEC.predefined) || object.has(EXEC.notCode)) return undefined;
  if (action.source === 'name' && tool.lead[0]?.context.has(EXEC.predefined)) return undefined;
  if (
    tool.hasSchema &&
    writable.length === 0 &&
    tool.inputs.length === 0 &&
    !object.has(EXEC.freedom) &&
    action.source !== 'name' &&
    !tool.name.has(EXEC.runs)
  )
    return undefined;

  const generic =
    withObject(action, EXEC.code, EXEC.aboutCode) ?? withObject(action, EXEC.commands, EXEC.aboutCode);
  const technology =
    withObject(action, EXEC.shell, EXEC.aboutCode) ?? withObject(action, EXEC.languages, EXEC.aboutCode);
  if (isRun) {
    if (generic) return isFixedProgram(action, tool, writable) ? undefined : generic;
    const isWhole =
      object.endsWith(EXEC.shell) ||
      object.endsWith(EXEC.languages) ||
      object.has(EXEC.codeParameters) ||
      object.has(EXEC.freedom);
    if (technology && (isWhole || writable.some(({ name }) => name.endsWith(EXEC.codeParameters))))
      return technology;
    const elsewhere = context.find(EXEC.shell) ?? context.find(EXEC.languages);
    const isCode = object.length === 0 || object.has(EXEC.expressions) || object.has(EXEC.freedom);
    const place = elsewhere ?? (object.has(EXEC.expressions) ? context.find(EXEC.page) : undefined);
    return isCode ? place?.through(action.verb) : undefined;
  }
  if (action.source === 'name')
    return technology && generic && does(action, EXEC.injects) ? generic : undefined;
  const runner = context.find(EXEC.runtimes) ?? context.find(EXEC.running) ?? context.find(EXEC.consoles);
  if (runner && (generic ?? technology)) return generic ?? technology;
  if (!does(action, EXEC.injects)) return undefined;
  if (technology && (generic || object.has(EXEC.freedom) || object.endsWith(EXEC.languages)))
    return technology;
  const isTyped = object.has(EXEC.keystrokes) || object.length === 0;
  return isTyped
    ? (context.find(EXEC.consoles) ?? context.find(EXEC.runtimes))?.through(action.verb)
    : undefined;
}

/** "Runs the build command" with nowhere to write one. */
function isFixedProgram(action: Action, tool: Reading, writable: readonly Input[]): boolean {
  if (action.source === 'name' || action.object.has(EXEC.freedom)) return false;
  const takesAny = writable.some(
    ({ name }) =>
      name.has(EXEC.commandParameters) || name.has(EXEC.codeParameters) || name.has(EXEC.argumentParameters),
  );
  return !takesAny && !tool.name.has(EXEC.runs) && action.object.wordAt(action.object.from)?.text === 'the';
}

function takesCode(input: Input, tool: Reading, verdict: EffectVerdict): Span | undefined {
  if (input.kind !== 'text') return undefined;
  const { name } = input;
  const isCommand = name.endsWith(EXEC.commandParameters);
  const isCode = name.endsWith(EXEC.codeParameters);
  if (
    !isCommand &&
    !isCode &&
    !name.endsWith(EXEC.argumentParameters) &&
    verdict.effect === 'read' &&
    !tool.mentions(EXEC.runs)
  )
    return undefined;
  if (input.find(EXEC.notCode) || input.find(EXEC.predefined)) return undefined;
  const { description } = input;
  const saysCode =
    description &&
    (description.find(EXEC.shell) ??
      description.find(EXEC.languages) ??
      description.find(EXEC.code) ??
      description.find(EXEC.commands));
  const saysRun = description?.find(EXEC.running);
  if (
    saysCode &&
    saysRun &&
    (isCommand || isCode || saysCode.from - description.from < 3) &&
    !description.has(EXEC.references)
  )
    return saysCode.through(saysRun);

  const isRun =
    ownActions(tool).some((action) => does(action, EXEC.runs) || does(action, EXEC.calls)) ||
    tool.says(EXEC.running);
  if (isCommand) return isShellCommand(input, tool, Boolean(isRun)) ? name : undefined;
  if (name.endsWith(EXEC.argumentParameters)) {
    return tool.says(EXEC.freedom) && (tool.mentions(EXEC.shell) ?? tool.mentions(EXEC.commands))
      ? name
      : undefined;
  }
  const language = description?.find(EXEC.languages) ?? name.find(EXEC.languages);
  if (language && isRun && !description?.has(EXEC.references)) return language;
  if (!isCode || !isRun || tool.says(EXEC.notCode)) return undefined;
  const isBacked = tool.mentions(EXEC.languages) ?? tool.mentions(EXEC.runtimes) ?? tool.mentions(EXEC.shell);
  return isBacked || (name.is(EXEC.code) && tool.name.has(EXEC.runs)) ? name : undefined;
}

/** A free-text `command` or `script` counts unless the definition gives it another meaning. */
function isShellCommand(input: Input, tool: Reading, isRun: boolean): boolean {
  if (tool.says(EXEC.notCode) || tool.lead[0]?.context.has(EXEC.predefined)) return false;
  if (input.description?.has(EXEC.listsOptions)) return false;
  if (isRun || input.description?.has(EXEC.shell) || tool.mentions(EXEC.shell)) return true;
  if (tool.mentions(EXEC.jobs) && !input.name.is(EXEC.code)) return true;
  const isKept = [...tool.named, ...tool.lead].some((action) => does(action, EXEC.keeps));
  return input.name.is(EXEC.commandParameters) && !input.nested && !isKept;
}

/** A name such as `bash` or `code_interpreter`, with no verb to say that it does something else. */
function namesConsole(tool: Reading): Span | undefined {
  const found = tool.name.find(EXEC.consoles);
  if (!found || !tool.name.endsWith(EXEC.consoles)) return undefined;
  if (tool.named.some((action) => !does(action, EXEC.runs) && action.verb.from < found.from))
    return undefined;
  const isVerbOnly = found.is(EXEC.runs);
  if (tool.description.statements.length === 0)
    return isVerbOnly && found.quote.toLowerCase() !== 'exec' ? undefined : found;
  const isBacked =
    tool.says(EXEC.shell) ?? tool.says(EXEC.languages) ?? tool.says(EXEC.commands) ?? tool.says(EXEC.code);
  return isBacked && !tool.lead.some((action) => does(action, EXEC.keeps)) && !tool.says(EXEC.notCode)
    ? found
    : undefined;
}

/** No verb of running, but a language, somewhere to run it and free text to write it in. */
function offersRuntime(tool: Reading, writable: readonly Input[], verdict: EffectVerdict): Span | undefined {
  if (!writable.some(({ kind }) => kind === 'text') || verdict.effect === 'destructive') return undefined;
  if (tool.named.some((action) => action.kind !== 'light' && !action.doubtful)) return undefined;
  const language = tool.says(EXEC.languages) ?? tool.says(EXEC.shell);
  if (!language || tool.says(EXEC.notCode)) return undefined;
  const hasCode = writable.some(
    ({ name }) => name.endsWith(EXEC.codeParameters) || name.endsWith(EXEC.argumentParameters),
  );
  const signs = [hasCode, tool.says(EXEC.runtimes), tool.says(EXEC.running), tool.says(EXEC.freedom)];
  return signs.filter(Boolean).length >= 2 ? language : undefined;
}

/** Which kind of code it is, by the quoted words first and the rest of the definition after. */
function ruleFor(span: Span, tool: Reading): RuleId {
  const isPageLanguage =
    span.has(EXEC.pageLanguages) || tool.mentions(EXEC.pageLanguages) || tool.input(EXEC.pageLanguages);
  if (isPageLanguage && tool.mentions(EXEC.page) && !span.has(EXEC.shell)) return 'exec_page_script';
  if (span.has(EXEC.shell)) return 'exec_shell';
  if (span.has(EXEC.languages) || tool.mentions(EXEC.languages)) return 'exec_code';
  if (tool.mentions(EXEC.shell) || tool.inputs.some((input) => input.find(EXEC.shell))) return 'exec_shell';
  return span.has(EXEC.commands) ? 'exec_command' : 'exec_code';
}
