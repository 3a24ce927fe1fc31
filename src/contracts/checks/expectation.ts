import { inspectToolResult } from '../../mcp/tool-call/index.js';
import { STATUS_KEY } from '../deployment/error-inside.js';
import { saysAny } from '../deployment/refusal.js';
import type { CallReply, ErrorReply, SuccessReply } from '../deployment/reply.js';
import { assertsContent } from '../file/contract-parts.js';
import type { Expectation } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import { shown } from '../values/matching.js';
import { contentProblems } from './content.js';
import type { ContractContext, Frame } from './context.js';
import { replyProblem } from './context.js';
import { goneProblems } from './gone.js';
import { schemaInForce, schemaProblems, usesSchema } from './output-schema.js';

/** All that a reply fails of an expectation whose placeholders are filled in. Its `check` is run apart. */
export function expectationProblems(
  tool: string,
  expect: Expectation,
  reply: CallReply,
  context: ContractContext,
  { tier }: Frame,
): Problem[] {
  if (reply.kind === 'none') {
    const expectsRefusal =
      reply.refusedBy && expect.status === 'error' && says(reply.problem.message, expect.message);
    return expectsRefusal && !assertsContent(expect) ? [] : [replyProblem(reply, tier)];
  }
  if (expect.gone !== undefined)
    return reply.refusedBy ? [replyProblem(reply, tier)] : goneProblems(expect, reply);
  if (expect.status === 'error') {
    if (reply.kind === 'success') return [unexpectedSuccess(reply)];
    const problems = errorProblems(expect, reply);
    return problems.length > 0 && reply.refusedBy ? [replyProblem(reply, tier)] : problems;
  }
  if (reply.kind === 'error') return [replyProblem(reply, tier)];
  const content = contentProblems(expect, reply);
  if (reply.error && !wantsErrorInside(expect, reply)) return [replyProblem(reply, tier)];
  if (reply.soundsRefused && content.length > 0)
    return [replyProblem({ ...reply, refusedBy: 'error_text' }, tier)];
  return [
    ...formProblems(tool, expect, reply, context),
    ...content,
    ...declaredProblems(tool, expect, reply, context),
  ];
}

/** If the contract expects these values or words, we do not treat them as an error. */
function wantsErrorInside({ errorInside, values = {}, text }: Expectation, reply: SuccessReply): boolean {
  const namesStatus = Object.keys(values).some((path) => STATUS_KEY.test(path.split(/[.[]/)[0] ?? ''));
  return errorInside ?? (namesStatus || (text !== undefined && reply.text.startsWith(text)));
}

function unexpectedSuccess({ error, value }: SuccessReply): Problem {
  const lead = error ? 'it did not mark its error with isError' : 'it succeeded where an error is expected';
  return { outcome: 'unexpected_success', message: `${lead}: ${shown(value)}` };
}

function errorProblems(expect: Expectation, reply: ErrorReply): Problem[] {
  const { message, rpcCode, httpStatus } = reply.error;
  const wrong: string[] = [];
  if (!says(message, expect.message))
    wrong.push(`the error lacks ${shown(expect.message)}: ${shown(message)}`);
  if (expect.code !== undefined && expect.code !== rpcCode && expect.code !== httpStatus) {
    wrong.push(`the error's code must be ${expect.code}, and is ${rpcCode ?? httpStatus ?? 'absent'}`);
  }
  return [...wrong, ...contentProblems(expect, reply).map((problem) => problem.message)].map((text) => ({
    outcome: 'wrong_error',
    message: text,
  }));
}

function says(message: string, part = ''): boolean {
  return saysAny(message, [part]);
}

/** A write may have nothing to say, and an empty list may come as no content; any other read may not. */
function formProblems(
  tool: string,
  expect: Expectation,
  { result }: SuccessReply,
  { deployment }: ContractContext,
): Problem[] {
  const mayBeEmpty = () => expect.lacks !== undefined || !deployment.isRead(tool).plain;
  return inspectToolResult(result)
    .faults.filter(({ code }) => code !== 'empty_content' || !mayBeEmpty())
    .map(({ message }) => ({ outcome: 'invalid_result', message }));
}

function declaredProblems(
  tool: string,
  expect: Expectation,
  reply: SuccessReply,
  context: ContractContext,
): Problem[] {
  const { tools } = context.deployment;
  if (!tools && usesSchema(expect)) {
    return [
      { outcome: 'inconclusive', message: 'the tools could not be listed, so its output schema is unknown' },
    ];
  }
  const schema = schemaInForce(expect, tools?.get(tool));
  if (schema !== undefined) return schemaProblems(schema, reply, context.notes);
  return expect.outputSchema ? [{ outcome: 'contract_gap', message: `${tool} has no output schema` }] : [];
}
