import type { EffectVerdict } from '../../effect/judge-effect.js';
import { does } from '../../reading/actions.js';
import { type Match, match } from '../../reading/match.js';
import type { ParsedTool } from '../../reading/parsed-tool.js';
import { firstOf, type Span } from '../../reading/span.js';
import type { CapabilityDefinition } from '../definition.js';
import { ownActions, runsCallersCode, runsCode } from './code-actions.js';
import { backedCodeInput, commandInput, writableInputs } from './code-inputs.js';
import { EXEC } from './lexicon.js';
import { codeBySigns } from './signs-of-code.js';
import { speaksSql, writableSql } from './sql.js';

const RULES = {
  exec_shell: 'runs shell commands that the caller writes',
  exec_sql: 'runs SQL or another database language that the caller writes, not limited to reading',
  exec_page_script: "runs the caller's script in a web page",
  exec_code: 'runs program code that the caller writes',
  exec_command: 'runs commands that the caller writes',
};
type Rule = keyof typeof RULES;

export const exec = {
  id: 'exec',
  summary: 'run code or commands',
  rubric: {
    means: 'runs code or commands that the caller writes',
    examples: 'a shell, Python, a script in a web page, SQL that is not limited to reading',
    notThis: 'a search query, a calculator, linting code, starting a predefined job',
  },
  risk: 'high',
  impliesChange: true,
  repeatable: false,
  exposure: { privateData: 'always', untrustedContent: false, wayOut: true },
  lexicon: EXEC,
  rules: RULES,
  find: findExec,
} as const satisfies CapabilityDefinition<Rule>;

/** Whether the tool runs code or commands that the caller writes. */
function findExec(tool: ParsedTool, verdict: EffectVerdict): Match<Rule> | undefined {
  const writable = writableInputs(tool);
  if (tool.inputs.length > 0 && writable.length === 0) return undefined;
  if (verdict.effect === 'read' && tool.denies(EXEC.runs)) return undefined;

  if (tool.mentions(EXEC.appliances) && !tool.concerns(EXEC.shell, EXEC.languages, EXEC.code, EXEC.sql))
    return undefined;

  const sql = match('exec_sql', writableSql(tool, writable, verdict));
  if (sql || speaksSql(tool)) return sql;
  const stated = onlyLooks(tool, verdict)
    ? (firstOf(ownActions(tool), (action) => runsCallersCode(action, tool, writable)) ??
      firstOf(
        writable,
        (input) => commandInput(input, tool, verdict) ?? input.description?.find(EXEC.evaluated),
      ))
    : (firstOf(ownActions(tool), (action) => runsCode(action, tool, writable)) ??
      firstOf(writable, (input) => commandInput(input, tool, verdict) ?? backedCodeInput(input, tool)) ??
      namesConsole(tool));
  const span = stated ?? codeBySigns(tool, writable);
  return span && { rule: kindOfCode(span, tool), span };
}

/** Linting, explaining or fetching code does not run it. */
function onlyLooks(tool: ParsedTool, verdict: EffectVerdict): boolean {
  const [named] = tool.named;
  const [lead] = tool.lead;
  if (lead && does(lead, EXEC.runs)) return named !== undefined && does(named, EXEC.examines);
  if (!verdict.plainlyReads) return false;
  const first = named ?? lead;
  if (!first) return true;
  if (does(first, EXEC.runs) || (!named && does(first, EXEC.asks))) return false;
  // A tool may compute or grade by running what it is given, and any tool returns something.
  return !(
    does(first, EXEC.computes) &&
    (tool.says(EXEC.running, EXEC.runtimes) || tool.name.is(EXEC.languages))
  );
}

/** A name such as `bash` or `code_interpreter`, with nothing to say that it does something else. */
function namesConsole(tool: ParsedTool): Span | undefined {
  const found = tool.name.endsWith(EXEC.consoles) ? tool.name.find(EXEC.consoles) : undefined;
  if (!found || tool.named.some((action) => !does(action, EXEC.runs) && action.verb.from < found.from))
    return undefined;
  if (tool.description.statements.length === 0) return found;
  if (tool.says(EXEC.notCode, EXEC.predefined) || tool.lead.some((action) => does(action, EXEC.keeps)))
    return undefined;
  return tool.says(EXEC.shell, EXEC.languages, EXEC.commands, EXEC.code) && found;
}

/** By the quoted words first, and the rest of the definition after. */
function kindOfCode(span: Span, tool: ParsedTool): Rule {
  if (span.has(EXEC.shell)) return 'exec_shell';
  const isPageLanguage = tool.mentions(EXEC.pageLanguages) ?? tool.input(EXEC.pageLanguages);
  if (isPageLanguage && tool.mentions(EXEC.page)) return 'exec_page_script';
  if (span.has(EXEC.languages) || tool.mentions(EXEC.languages)) return 'exec_code';
  if (tool.concerns(EXEC.shell)) return 'exec_shell';
  return span.has(EXEC.commands) ? 'exec_command' : 'exec_code';
}
