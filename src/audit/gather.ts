import type { AuditedBehaviour } from './behaviour.js';
import type { TimeBudget } from './budget.js';
import type { ChosenTool } from './choose-tools.js';
import type { Corruption, RequestSender } from './request-sender.js';
import type { PlannedCall } from './types.js';

/** How much longer to wait for a task that has run for `waitedMs`. It is asked again when that time is up. */
type WaitLimit = (waitedMs: number, tasksLeft: number) => number;

const CORRUPTIONS = {
  wrong_version: (request) => ({ ...request, jsonrpc: '1.0' }),
  broken_json: (request) => JSON.stringify(request).slice(0, -1),
} satisfies Record<string, Corruption>;

/** The share of a time-out after which a valid call is taken to hang, and the next is started. */
export const HANG_SHARE = 0.4;
const NO_TIME: AuditedBehaviour = {
  kind: 'unseen',
  detail: 'not called, as slow calls used up the time',
  elapsedMs: 0,
};

/** One request and what came of it. */
export interface RequestRecord {
  readonly kind: PlannedCall['kind'] | keyof typeof CORRUPTIONS | 'list';
  readonly call?: PlannedCall;
  readonly reply: AuditedBehaviour;
}

export interface GatherOptions {
  readonly tools: readonly ChosenTool[];
  readonly budget: TimeBudget;
  readonly timeoutMs: number;
}

/** Makes the planned calls, then sends the malformed requests. The records are in that order. */
export async function gather(
  sender: RequestSender,
  calls: readonly PlannedCall[],
  options: GatherOptions,
): Promise<RequestRecord[]> {
  const { tools, budget, timeoutMs } = options;
  const make = async (call: PlannedCall): Promise<RequestRecord> => {
    const definition = tools.find(({ name }) => name === call.tool)?.definition;
    return { kind: call.kind, call, reply: await sender.call(call, definition) };
  };
  const valid = await startValidCalls(
    calls.filter(({ kind }) => kind === 'valid'),
    make,
    options,
  );
  const invalid = calls.filter(({ kind }) => kind !== 'valid').map((call) => () => make(call));
  const malformed = (['wrong_version', 'broken_json'] as const).map((kind) => async () => ({
    kind,
    reply: await sender.sendMalformed(CORRUPTIONS[kind]),
  }));
  // A refusal is quick, so these share the time that is to spare, and all start while they can still be waited for.
  const share = (waitedMs: number, tasksLeft: number) =>
    (budget.remainingMs + waitedMs - timeoutMs) / tasksLeft - waitedMs;
  return Promise.all([...valid, ...(await startInTurn<RequestRecord>([...invalid, ...malformed], share))]);
}

/**
 * They get half the time. A slow server is sent fewer of them, and not all at once: one that works on a call at
 * a time would then be timed under our own load.
 */
function startValidCalls(
  calls: readonly PlannedCall[],
  make: (call: PlannedCall) => Promise<RequestRecord>,
  { budget, timeoutMs }: GatherOptions,
): Promise<Promise<RequestRecord>[]> {
  const reservedMs = budget.remainingMs / 2;
  const leftMs = () => budget.remainingMs - reservedMs;
  let waitLimitMs = timeoutMs * HANG_SHARE;
  const tasks = calls.map((call) => async (): Promise<RequestRecord> => {
    if (leftMs() <= 0) return { kind: call.kind, call, reply: NO_TIME };
    const record = await make(call);
    if (record.reply.kind !== 'timeout' && record.reply.elapsedMs > waitLimitMs) waitLimitMs = timeoutMs;
    return record;
  });
  return startInTurn(tasks, (waitedMs) => Math.min(waitLimitMs - waitedMs, leftMs()));
}

/**
 * Starts tasks one after another, so that none adds to another's latency. When the wait for one is over, it
 * is left to run beside the next, so that a hang does not use up the time. The results may still be to come.
 */
async function startInTurn<Result>(
  tasks: readonly (() => Promise<Result>)[],
  waitLimit: WaitLimit,
): Promise<Promise<Result>[]> {
  const started: Promise<Result>[] = [];
  for (const [index, task] of tasks.entries()) {
    const running = task();
    started.push(running);
    const startedAt = performance.now();
    await waitFor(running, () => waitLimit(performance.now() - startedAt, tasks.length - index));
  }
  return started;
}

async function waitFor(running: Promise<unknown>, leftMs: () => number): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<void>((resolve) => {
    const look = () => {
      const left = leftMs();
      timer = left > 0 ? setTimeout(look, Math.ceil(left)) : setTimeout(resolve);
    };
    look();
  });
  await Promise.race([running, expiry]).finally(() => clearTimeout(timer));
}
