import type { Budget } from './budget.js';
import type { ChosenTool } from './choose-tools.js';
import { startInTurn } from './in-turn.js';
import type { Reply } from './read-reply.js';
import type { Session, Spoiler } from './session.js';
import type { PlannedCall } from './types.js';

const SPOILERS = {
  wrong_version: (request) => ({ ...request, jsonrpc: '1.0' }),
  broken_json: (request) => JSON.stringify(request).slice(0, -1),
} satisfies Record<string, Spoiler>;

/** The share of a time-out after which a valid call is taken to hang, and the next is started. */
const PATIENCE = 0.4;
const NO_TIME: Reply = { kind: 'unseen', detail: 'not called, as slow calls used up the time', elapsedMs: 0 };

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
  options: GatherOptions,
): Promise<Trial[]> {
  const { tools, budget, timeoutMs } = options;
  const make = async (call: PlannedCall): Promise<Trial> => {
    const definition = tools.find(({ name }) => name === call.tool)?.definition;
    return { kind: call.kind, call, reply: await session.call(call, definition) };
  };
  const valid = await startValidCalls(
    calls.filter(({ kind }) => kind === 'valid'),
    make,
    options,
  );
  const spoilt = calls.filter(({ kind }) => kind !== 'valid').map((call) => () => make(call));
  const malformed = (['wrong_version', 'broken_json'] as const).map((kind) => async () => ({
    kind,
    reply: await session.sendSpoilt(SPOILERS[kind]),
  }));
  // A refusal is quick, so these share the time that is to spare, and all start while they can still be waited for.
  const share = (waitedMs: number, tasksLeft: number) =>
    (budget.remainingMs + waitedMs - timeoutMs) / tasksLeft - waitedMs;
  return Promise.all([...valid, ...(await startInTurn<Trial>([...spoilt, ...malformed], share))]);
}

/**
 * They get half the time. A slow server is sent fewer of them, and not all at once: one that works on a call at
 * a time would then be timed under our own load.
 */
function startValidCalls(
  calls: readonly PlannedCall[],
  make: (call: PlannedCall) => Promise<Trial>,
  { budget, timeoutMs }: GatherOptions,
): Promise<Promise<Trial>[]> {
  const reservedMs = budget.remainingMs / 2;
  const leftMs = () => budget.remainingMs - reservedMs;
  let patienceMs = timeoutMs * PATIENCE;
  const tasks = calls.map((call) => async (): Promise<Trial> => {
    if (leftMs() <= 0) return { kind: call.kind, call, reply: NO_TIME };
    const trial = await make(call);
    if (trial.reply.kind !== 'timeout' && trial.reply.elapsedMs > patienceMs) patienceMs = timeoutMs;
    return trial;
  });
  return startInTurn(tasks, (waitedMs) => Math.min(patienceMs - waitedMs, leftMs()));
}
