import { cleanUp } from './checks/cleanup.js';
import { type ContractContext, type Frame, newContext, replyProblem, within } from './checks/context.js';
import { requiredKeys, schemaInForce } from './checks/output-schema.js';
import { checkParity } from './checks/parity.js';
import { isGuarded } from './checks/wrong-tiers.js';
import type { Deployment } from './deployment/deployment.js';
import { assertsSomething, callsOf, stepsOf } from './file/contract-parts.js';
import type { Contract, ContractStep, ContractsFile } from './file/schema.js';
import { attributedTo, type Problem } from './outcomes.js';
import { type ContractResult, type ContractSubject, judged, type ParityCheck, skipped } from './report.js';
import { inOrderOfCause, runStep, type StepResult } from './run-step.js';

const INTERRUPTED = 'the run was interrupted';

export interface SuiteContext {
  readonly file: ContractsFile;
  readonly deployment: Deployment;
  readonly second?: Deployment;
  readonly signal?: AbortSignal;
  /** Told the time of each successful call of a healthy contract. */
  readonly onTime: (tool: string, ms: number) => void;
}

export async function runContract(
  contract: Contract,
  subject: ContractSubject,
  suiteContext: SuiteContext,
): Promise<ContractResult> {
  const { file, deployment, signal } = suiteContext;
  if (contract.skip !== undefined) return skipped(subject, contract.skip);
  if (signal?.aborted) return skipped(subject, INTERRUPTED);
  const reason = await reasonNotToCall(contract, suiteContext);
  if (reason) return judged(subject, [reason]);

  const startedAt = performance.now();
  const context = newContext(deployment, file, signal);
  const frame = within({ tier: undefined, timeout: undefined, values: {} }, { ...file.defaults });
  const outer = within(frame, contract);
  const done: StepResult[] = [];
  let parity: ParityCheck | undefined;
  let cleanupProblems: Problem[];
  try {
    await runSteps(contract, context, outer, done);
    parity = await parityOf(contract, done[0], suiteContext);
  } finally {
    cleanupProblems = await cleanUp(
      contract.cleanup ?? [],
      context,
      contract.steps ? outer : (done[0]?.after ?? outer),
    );
  }
  if (signal?.aborted && cleanupProblems.length === 0) return skipped(subject, INTERRUPTED);

  const wrongTiers = done.flatMap((step) => step.wrongTiers);
  const problems = [
    ...inOrderOfCause(done.at(-1)?.problems ?? [], wrongTiers),
    ...parityProblems(parity),
    ...cleanupProblems,
  ];
  if (problems.length === 0) {
    for (const [index, { tool }] of stepsOf(contract).entries()) {
      const success = done[index]?.success;
      if (success) suiteContext.onTime(tool, success.elapsedMs);
    }
  }
  return judged(subject, problems, {
    notes: [...new Set(context.notes)],
    durationMs: Math.round(performance.now() - startedAt),
    ...(wrongTiers.length > 0 && { wrongTiers }),
    ...(parity && { parity }),
  });
}

/** Why not even the first call is made. A lifecycle must not begin unless it may also clean up. */
async function reasonNotToCall(
  contract: Contract,
  { deployment, file }: SuiteContext,
): Promise<Problem | undefined> {
  for (const { tool, tier } of callsOf(contract, file)) {
    const reason = tool === undefined ? undefined : await deployment.reasonNotToCall(tool, tier);
    const expectsRefusal =
      reason?.refusedBy && stepsOf(contract).some(({ expect }) => expect?.status === 'error');
    if (reason && !expectsRefusal) return replyProblem(reason, tier);
  }
  // Earlier steps are checked by later ones, so only the last must assert something.
  const last = stepsOf(contract).at(-1);
  if (last && isAsserted(last, deployment)) return undefined;
  const message = `nothing is asserted of ${last?.tool}: there is no expect, and no output schema that requires a key`;
  return { outcome: 'contract_gap', message };
}

function isAsserted(
  { tool, expect = {}, sideEffects = [], events = [] }: ContractStep,
  { tools }: Deployment,
): boolean {
  if (assertsSomething(expect) || sideEffects.length > 0 || events.length > 0) return true;
  return requiredKeys(schemaInForce(expect, tools?.get(tool))).length > 0;
}

/** Adds to `done` as it goes, so that clean-up knows of a step even if a later one throws. */
async function runSteps(
  contract: Contract,
  context: ContractContext,
  outer: Frame,
  done: StepResult[],
): Promise<void> {
  const tried = new Set<string>();
  for (const [index, step] of stepsOf(contract).entries()) {
    const frame = within(outer, step);
    const key = JSON.stringify([step.tool, frame.tier]);
    const guarded = !tried.has(key) && isGuarded({ wrongTiers: contract.wrongTiers, ...step }, frame.tier);
    if (guarded) tried.add(key);
    const result = await runStep(step, guarded, context, frame);
    const place = `step ${index + 1} (${step.name ?? step.tool})`;
    const problems = contract.steps
      ? attributedTo('lifecycle_broken', place, result.problems)
      : result.problems;
    done.push({ ...result, problems });
    if (problems.length > 0 || context.signal?.aborted) return;
  }
}

async function parityOf(
  { tool, parity: wanted }: Contract,
  step: StepResult | undefined,
  { second, deployment, file }: SuiteContext,
): Promise<ParityCheck | undefined> {
  if (!second || tool === undefined || !step || !(wanted ?? deployment.isRead(tool).plain)) return undefined;
  const { success, args = {}, problems, after } = step;
  if (success && problems.length === 0)
    return checkParity(second, { tool, args, value: success.value }, after, file);
  return { state: 'not_compared', detail: 'there is no healthy result here to compare with' };
}

function parityProblems(parity: ParityCheck | undefined): Problem[] {
  if (parity?.state !== 'different') return [];
  return [{ outcome: 'parity_mismatch', message: `the second deployment differs: ${parity.detail}` }];
}
