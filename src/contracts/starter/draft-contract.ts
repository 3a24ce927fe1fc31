import { isSafeToIndent } from '../../../json/indentation.js';
import type { JsonObject } from '../../../json/values.js';
import { redactSecrets } from '../../common/secrets/index.js';
import { smallestArguments } from '../../mcp/tool-call/index.js';
import { replyProblem } from '../checks/context.js';
import type { Deployment, TierName } from '../deployment/deployment.js';
import { escapeVariables } from '../file/fill-variables.js';
import { mapStrings } from '../values/map-strings.js';
import { WHOLE } from '../values/paths.js';
import { escapePlaceholders } from '../values/placeholders.js';
import { shapeOf } from '../values/shape.js';

const MAX_DEPTH = 2;
const MAX_PATHS = 40;
const TOO_NESTED = {
  status: 'failed',
  reason: 'those that its schema suggests are too deeply nested',
} as const;

/** A first contract for a tool. Only a read is called; any other is skipped, with the reason. */
export async function draftContract(
  tool: string,
  deployment: Deployment,
  tier: TierName,
): Promise<JsonObject> {
  const sample = smallestArguments(deployment.tools?.get(tool)?.inputSchema);
  const built = sample.status === 'built' && !isSafeToIndent(sample.arguments) ? TOO_NESTED : sample;
  const args = built.status === 'built' ? built.arguments : {};
  const draft = (rest: JsonObject): JsonObject => {
    const given = Object.keys(args).length > 0 && { arguments: mapStrings(args, escapePlaceholders) };
    const contract = { tool, ...given, ...redactSecrets(rest, deployment.secrets) };
    return mapStrings(contract, escapeVariables) as JsonObject;
  };
  const read = deployment.isRead(tool);
  if (!read.plain) return draft({ skip: `Not called, since ${read.reason}. Say what to expect.` });
  if (built.status === 'failed') return draft({ skip: `Give it arguments: ${built.reason}` });
  const reply = await deployment.call(tool, args, tier);
  if (reply.kind !== 'success' || reply.error) {
    return draft({ skip: `Give it arguments or a tier that work: ${replyProblem(reply, tier).message}` });
  }
  const expect = expectationOf(reply.value);
  const declared = deployment.tools?.get(tool)?.outputSchema != null && { outputSchema: true };
  return draft(
    expect ? { expect: { ...expect, ...declared } } : { skip: 'It returned no data. Say what to expect.' },
  );
}

/** Items are left out, as tomorrow's list may be empty; and `null` shows that a key is there, not its type. */
function expectationOf(value: unknown): JsonObject | undefined {
  if (value == null || value === '') return undefined;
  const shape = shapeOf(value);
  const kept = new Set([WHOLE]);
  for (const [path, { parent, isItem, depth }] of shape) {
    if (!isItem && depth <= MAX_DEPTH && kept.has(parent ?? '') && kept.size <= MAX_PATHS) kept.add(path);
  }
  const keys = [...kept].slice(1);
  const typed = (keys.length > 0 ? keys : [WHOLE]).map((path) => [
    path,
    [...(shape.get(path)?.types ?? [])][0],
  ]);
  const types = Object.fromEntries(typed.filter(([, type]) => type !== 'null'));
  return { ...(keys.length > 0 && { keys: keys.map(escapePlaceholders) }), types };
}
