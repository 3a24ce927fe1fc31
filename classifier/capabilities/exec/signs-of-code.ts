import { EFFECT } from '../../lexicons/effect.js';
import { does } from '../../reading/actions.js';
import type { ToolInput } from '../../reading/inputs.js';
import type { ParsedTool } from '../../reading/parsed-tool.js';
import { findIn, type Span } from '../../reading/span.js';
import { isOtherText } from './code-inputs.js';
import { EXEC } from './lexicon.js';

/**
 * Code that no verb of running announces. Free text that is called a program is code when there is somewhere for
 * it to run, or when it has a language and the tool acts with it. What only reads, rewrites or stores code is not.
 */
export function codeBySigns(tool: ParsedTool, writable: readonly ToolInput[]): Span | undefined {
  const texts = writable.filter((input) => input.kind === 'text' && !input.name.endsWith(EXEC.runSettings));
  if (texts.length === 0 || texts.every(isOtherText) || tool.denies(EXEC.runs)) return undefined;
  const parameter = texts.find(
    (input) => (input.name.endsWith(EXEC.codeParameters) || isNamedForLanguage(input)) && !isOtherText(input),
  )?.name;
  const language =
    tool.mentions(EXEC.languages, EXEC.shell) ??
    tool.input(EXEC.languageParameters)?.name ??
    (parameter?.is(EXEC.languages) ? parameter : undefined);
  if (!parameter && !language && !tool.says(EXEC.callersCode, EXEC.languageConsoles)) return undefined;
  const freedom = tool.says(EXEC.freedom, EXEC.callersCode);
  if (!parameter && tool.name.endsWith(EXEC.output)) return undefined;
  const program =
    parameter ?? tool.says(EXEC.code, EXEC.callersCode, EXEC.languageConsoles) ?? (freedom && language);
  if (!program || tool.says(EXEC.notCode, EXEC.storedElsewhere)) return undefined;

  const main = tool.lead[0] ?? tool.named[0];
  const setting = parameter && tool.input(EXEC.runSettings);
  const place = tool.mentions(EXEC.runtimes, EXEC.languageConsoles) ?? setting;
  const running =
    findIn(tool.description.ownWords, EXEC.running) ??
    tool.says(EXEC.results) ??
    tool.name.find(EXEC.executions);
  const worksOnCode =
    (main !== undefined &&
      (does(main, EXEC.examines, EXEC.keeps, EXEC.rewrites) || main.object.has(EXEC.aboutCode))) ||
    (tool.name.has(EXEC.aboutCode) && !place);
  if (tool.named.some((action) => does(action, EXEC.examines))) return undefined;
  if (worksOnCode && !tool.says(EXEC.ranAfterwards, EXEC.results) && !tool.name.has(EXEC.executions))
    return undefined;

  const acts =
    parameter && !worksOnCode && main !== undefined && (main.kind === 'write' || does(main, EXEC.calls));
  // "Ruby one-liners", with a `code` parameter: no verb or noun says that it does anything else with it.
  const isAllItDoes =
    !main &&
    parameter?.is(EXEC.code) &&
    tool.says(EXEC.languages) &&
    !tool.says(EXEC.ofCode) &&
    !tool.name.endsWith(EFFECT.information);
  const signs = [
    language,
    place,
    running,
    freedom,
    acts,
    setting,
    isAllItDoes,
    tool.says(EXEC.ranAfterwards),
  ].filter(Boolean).length;
  const isPlainlyCode = language ?? place ?? tool.says(EXEC.ranAfterwards, EXEC.callersCode);
  return signs >= 2 && isPlainlyCode ? program : undefined;
}

/** `ruby` or `apex`. A `node` is mostly a place in a tree. */
function isNamedForLanguage({ name }: ToolInput): boolean {
  return name.is(EXEC.languages) && !name.is(EXEC.alsoThings);
}
