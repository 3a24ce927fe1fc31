import { requiredOf, SchemaWalker } from '../../../classifier/schema-walker.js';
import type { JsonObject } from '../../../json/values.js';
import { describeProblems, validateValue } from '../../mcp/tool-call/index.js';
import type { SuccessReply } from '../deployment/reply.js';
import { assertsShape } from '../file/contract-parts.js';
import type { Expectation } from '../file/schema.js';
import type { Problem } from '../outcomes.js';
import { find, keyPath, WHOLE } from '../values/paths.js';

/** Keys and types in the contract win over the output schema. */
export function usesSchema(expect: Expectation): boolean {
  return expect.outputSchema ?? (!assertsShape(expect) && expect.gone === undefined);
}

export function schemaInForce(expect: Expectation, tool: JsonObject | undefined): unknown {
  return usesSchema(expect) ? (tool?.outputSchema ?? undefined) : undefined;
}

export function requiredKeys(schema: unknown): string[] {
  return [...requiredOf(new SchemaWalker(schema).partsOf())];
}

export function schemaProblems(schema: unknown, { value, result }: SuccessReply, notes: string[]): Problem[] {
  const missing = requiredKeys(schema).filter((key) => 'missing' in find(value, keyPath(WHOLE, key)));
  if (missing.length > 0) {
    return [{ outcome: 'missing_keys', message: `its output schema requires ${missing.join(', ')}` }];
  }
  const validation = validateValue(schema, value ?? null);
  if (validation.status === 'invalid') {
    const [{ keyword = '' } = {}] = validation.problems;
    const outcome =
      keyword === 'required' ? 'missing_keys' : keyword === 'type' ? 'wrong_type' : 'wrong_value';
    return [
      { outcome, message: `it breaks its output schema: ${describeProblems(validation.problems, 'it')}` },
    ];
  }
  if (validation.status === 'unchecked')
    notes.push(`only the required keys were checked: ${validation.reason}`);
  if (result.structuredContent !== undefined) return [];
  const message = 'the tool has an output schema, and the result has no structuredContent';
  return [{ outcome: 'invalid_result', message }];
}
