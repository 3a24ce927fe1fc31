import type { Budget } from './budget.js';
import type { ChosenTool } from './choose-tools.js';
import { inTurn } from './in-turn.js';
import type { Reply } from './read-reply.js';
import type { Session, Spoiler } from './session.js';
import type { PlannedCall } from './types.js';

const SPOILERS = {
  wrong_version: (request) => ({ ...request, jsonrpc: '1.0' }),
  broken_json: (request) => JSON.stringify(request).slice(0, -1),
} satisfies Record<string, Spoiler>;

/** A valid call does the tool's work, where any other request is due a quick refusal. */
const VALID_CALL_WEIGHT = 10;

/** One request and what came of it. */
export interface Trial {
  readonly kind: PlannedCall['kind'] | keyof typeof SPOILERS | 'list';
  readonly call?: PlannedCall;
  readonly reply: Reply;
}

export interface GatherOptions {
  readonly tools: readonly ChosenTool[];
  readonly budget: Budget;
  readonly timeoutMs: number;
}

/** Makes the planned calls, then sends the malformed requests. The trials are in that order. */
export async function gather(
  session: Session,
  calls: readonly PlannedCall[],
  { tools, budget, timeoutMs }: GatherOptions,
): Promise<Trial[]> {
  const definitionOf = (call: PlannedCall) => tools.find(({ name }) => name === call.tool)?.definition;
  const calling = calls.map((call) => ({
    weight: call.kind === 'valid' ? VALID_CALL_WEIGHT : 1,
    run: async () => ({ kind: call.kind, call, reply: await session.call(call, definitionOf(call)) }),
  }));
  const spoiling = (['wrong_version', 'broken_json'] as const).map((kind) => ({
    weight: 1,
    run: async () => ({ kind, reply: await session.sendSpoilt(SPOILERS[kind]) }),
  }));
  return inTurn<Trial>([...calling, ...spoiling], () => budget.remainingMs - timeoutMs);
}
