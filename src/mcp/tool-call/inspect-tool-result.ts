import { jsonTypeOf } from '../../../classifier/schema-walker.js';
import { isObject, type JsonObject } from '../../../json/values.js';
import { isInterim } from '../read-reply.js';
import { contentItemProblem, impliedType, isBlank } from './content-item.js';
import { describeProblems, MAX_PROBLEMS } from './problems.js';
import { validateValue } from './validate-value.js';

export interface ResultFault {
  readonly code:
    | 'null_result'
    | 'not_an_object'
    | 'missing_content'
    | 'empty_content'
    | 'untyped_content'
    | 'invalid_content'
    | 'missing_structured_content'
    | 'invalid_structured_content';
  /** Where in the result (RFC 6901). */
  readonly pointer: string;
  readonly message: string;
  /** Whether `Inspection.repaired` puts it right. */
  readonly repairable: boolean;
}

export interface Inspection {
  readonly faults: ResultFault[];
  /** The tool said that it failed. That is no fault, and such a result is not held to the output schema. */
  readonly isError: boolean;
  /** The server asks for input, or started a task: there is no outcome to inspect yet. */
  readonly interim: boolean;
  /** A copy of the result with each repairable fault put right; absent when there is none. */
  readonly repaired?: JsonObject;
  /** Why the structured output could not be checked against the tool's output schema. */
  readonly unchecked?: string;
}

/** What is wrong with the `result` of a `tools/call`. Without the tool, its output schema is not applied. */
export function inspectToolResult(result: unknown, tool?: unknown): Inspection {
  if (!isObject(result)) return { faults: [notAResult(result)], isError: false, interim: false };
  if (isInterim(result)) return { faults: [], isError: false, interim: true };
  const isError = result.isError === true;
  const faults = contentFaults(result);
  const repair = faults.some(({ repairable }) => repairable) ? { repaired: repaired(result) } : {};
  const output = isError || !isObject(tool) ? { faults: [] } : inspectOutput(result, tool.outputSchema);
  return {
    ...output,
    ...repair,
    faults: [...worstFirst(faults).slice(0, MAX_PROBLEMS), ...output.faults],
    isError,
    interim: false,
  };
}

function notAResult(result: unknown): ResultFault {
  if (result === undefined) return fault('null_result', '', 'the reply has no result');
  if (result === null) return fault('null_result', '', 'the result is null');
  return fault('not_an_object', '', `the result must be an object, not ${jsonTypeOf(result)}`);
}

function contentFaults({ content, structuredContent, isError }: JsonObject): ResultFault[] {
  const saysSomething = isError === true || structuredContent != null;
  if (content === undefined || content === null) {
    if (!saysSomething) return [fault('empty_content', '/content', 'the result has no content')];
    return [fault('missing_content', '/content', 'the result has no content array', true)];
  }
  if (!Array.isArray(content)) {
    return [fault('invalid_content', '/content', `content must be an array, not ${jsonTypeOf(content)}`)];
  }
  const faults = content.flatMap((item, index) => itemFault(item, index) ?? []);
  if (saysSomething || !content.every(isBlank)) return faults;
  return [fault('empty_content', '/content', 'the result’s content is empty'), ...faults];
}

function itemFault(item: unknown, index: number): ResultFault | undefined {
  const pointer = `/content/${index}`;
  const subject = `content item ${index}`;
  if (!isObject(item)) return fault('invalid_content', pointer, `${subject} is not an object`);
  if (item.type === undefined || item.type === null) {
    const type = impliedType(item);
    const hint = type ? `its fields show it to be ${type}` : 'its fields don’t show which it is';
    return fault('untyped_content', pointer, `${subject} has no type; ${hint}`, type !== undefined);
  }
  const problem = contentItemProblem(item);
  return problem ? fault('invalid_content', pointer, `${subject} ${problem}`) : undefined;
}

function inspectOutput(result: JsonObject, schema: unknown): Pick<Inspection, 'faults' | 'unchecked'> {
  if (schema === undefined || schema === null) return { faults: [] };
  const pointer = '/structuredContent';
  if (result.structuredContent === undefined) {
    const message = 'the tool has an output schema, but the result has no structuredContent';
    return { faults: [fault('missing_structured_content', pointer, message)] };
  }
  const validation = validateValue(schema, result.structuredContent);
  if (validation.status === 'valid') return { faults: [] };
  if (validation.status === 'unchecked') return { faults: [], unchecked: validation.reason };
  const message = `structuredContent breaks the output schema: ${describeProblems(validation.problems, 'it')}`;
  return { faults: [fault('invalid_structured_content', pointer, message)] };
}

function repaired(result: JsonObject): JsonObject {
  const items: unknown[] = Array.isArray(result.content) ? result.content : [];
  const content = items.map((item) => {
    const type = isObject(item) && item.type == null ? impliedType(item) : undefined;
    return type && isObject(item) ? { ...item, type } : item;
  });
  return { ...result, content };
}

/** So that the cap on faults never hides one that the repair leaves. */
function worstFirst(faults: readonly ResultFault[]): ResultFault[] {
  return faults.toSorted((a, b) => Number(a.repairable) - Number(b.repairable));
}

function fault(code: ResultFault['code'], pointer: string, message: string, repairable = false): ResultFault {
  return { code, pointer, message, repairable };
}
