import type { EffectVerdict } from '../../effect/judge-effect.js';
import { type Action, does } from '../../reading/actions.js';
import type { ToolInput } from '../../reading/inputs.js';
import type { ParsedTool } from '../../reading/parsed-tool.js';
import { findIn, firstOf, type Span } from '../../reading/span.js';
import { codeObject, ownActions } from './code-actions.js';
import { EXEC } from './lexicon.js';

/** Whether SQL is all the code that the tool speaks of. */
export function speaksSql(tool: ParsedTool): boolean {
  const isNamed = tool.name.has(EXEC.sql) || tool.lead[0]?.context.has(EXEC.sql) === true;
  return isNamed && !tool.mentions(EXEC.shell, EXEC.languages);
}

/** SQL or Cypher of the caller's, with nothing to limit it to reading. A bare `query` never shows it. */
export function writableSql(
  tool: ParsedTool,
  writable: readonly ToolInput[],
  verdict: EffectVerdict,
): Span | undefined {
  const parameter = writable.find(({ name }) => name.endsWith(EXEC.queries) || name.endsWith(EXEC.sql));
  const language = tool.mentions(EXEC.sql) ?? parameter?.find(EXEC.sql);
  if (!language && (!tool.mentions(EXEC.databases) || (tool.hasSchema && !parameter))) return undefined;
  if (tool.named.some((action) => does(action, EXEC.examines))) return undefined;
  if (tool.name.has(EXEC.predefined) || tool.lead[0]?.object.has(EXEC.predefined)) return undefined;

  const texts = [tool.name, ...tool.description.statements];
  if (parameter?.description) texts.push(parameter.description);
  const writes = findIn(texts, EXEC.sqlWrites);
  if (isLimitedToReading(tool, parameter, writes !== undefined)) return undefined;

  const statement = firstOf(ownActions(tool), submittedStatement);
  // A parameter for SQL, in a tool that opens by naming statements that write.
  const opening = tool.description.statements[0];
  const openWrites = parameter?.name.endsWith(EXEC.sql) && opening?.find(EXEC.sqlKeywords);
  if (!statement && openWrites && !verdict.plainlyReads) return openWrites;
  if (statement || !language || !(parameter || tool.name.is(EXEC.sql))) return statement;
  if (writes && tool.lead[0] && does(tool.lead[0], EXEC.queries)) return writes;
  const isMigration = (action: Action) =>
    does(action, EXEC.runs, EXEC.handsOver) && action.object.endsWith(EXEC.migrations);
  if (tool.actions.some(isMigration)) return language;
  if (verdict.plainlyReads)
    return tool.lead[0] && does(tool.lead[0], EXEC.queries) ? tool.says(EXEC.openSql) : undefined;
  const isOpen = tool.says(EXEC.freedom) ?? parameter?.description?.find(EXEC.running);
  return isOpen || (writes && (tool.named.length === 0 || tool.lead[0]?.context.has(EXEC.bySql)))
    ? language
    : undefined;
}

function submittedStatement(action: Action): Span | undefined {
  const isSubmitted =
    does(action, EXEC.runs) || (action.source !== 'name' && does(action, EXEC.handsOver, EXEC.performs));
  if (!isSubmitted || (does(action, EXEC.keeps) && !action.context.has(EXEC.running))) return undefined;
  // "Performs operations (create, query, update)" lists what it can do.
  if (does(action, EXEC.performs)) return codeObject(action, EXEC.sql);
  const statement = codeObject(action, EXEC.sql, EXEC.queries);
  // "Execute an INSERT, UPDATE or DELETE query": its keywords read as verbs, and cut the object short.
  if (statement || !action.object.has(EXEC.sqlWrites)) return statement;
  return action.context.find(EXEC.queries)?.through(action.verb);
}

/** A wrong accusation costs more than a missed one, so a word of writing has to be as prominent as the limit. */
function isLimitedToReading(
  tool: ParsedTool,
  parameter: ToolInput | undefined,
  speaksOfWrites: boolean,
): boolean {
  const opening = [tool.name, ...tool.description.statements.slice(0, 1)];
  const described = parameter?.description ? [parameter.description] : [];
  const all = [tool.name, ...tool.description.sentences, ...described];
  if (findIn(all, EXEC.sqlOnlyReads)) return true;
  if (findIn(opening, EXEC.sqlWrites)) return false;
  if (findIn(opening, EXEC.readOnly) || tool.name.has(EXEC.reading) || tool.denies(EXEC.sqlWrites))
    return true;
  if (speaksOfWrites) return false;
  const ownTexts = [tool.name, ...tool.description.statements, ...described];
  return Boolean(
    findIn(all, EXEC.readOnly) ?? findIn(ownTexts, EXEC.sqlReads) ?? findIn(opening, EXEC.readingEngines),
  );
}
