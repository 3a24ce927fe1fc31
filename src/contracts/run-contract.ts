import { cleanUp } from './checks/cleanup.js';
import { requiredKeys, schemaInForce } from './checks/output-schema.js';
import { checkParity } from './checks/parity.js';
import { replyProblem } from './checks/reply-problem.js';
import { type Frame, startTrial, type Trial, within } from './checks/trial.js';
import { isGuarded } from './checks/wrong-tiers.js';
import type { Deployment } from './deployment/deployment.js';
import { assertsSomething, callsOf, stepsOf } from './file/contract-parts.js';
import type { Contract, ContractStep, ContractsFile } from './file/schema.js';
import { type Problem, seenFrom } from './outcomes.js';
import { type ContractResult, judged, type ParityCheck, type Subject, skipped } from './report.js';
import { inOrderOfCause, runStep, type StepResult } from './run-step.js';

const INTERRUPTED = 'the run was interrupted';

export interface Bench {
  readonly file: ContractsFile;
  readonly deployment: Deployment;
  readonly second?: Deployment;
  readonly signal?: AbortSignal;
  /** Told the time of each successful call of a healthy contract. */
  readonly onTime: (tool: string, ms: number) => void;
}

export async function runContract(
  contract: Contract,
  subject: Subject,
  bench: Bench,
): Promise<ContractResult> {
  const { file, deployment, signal } = bench;
  if (contract.skip !== undefined) return skipped(subject, contract.skip);
  if (signal?.aborted) return skipped(subject, INTERRUPTED);
  const obstacle = await obstacleTo(contract, bench);
  if (obstacle) return judged(subject, [obstacle]);

  const startedAt = performance.now();
  const trial = startTrial(deployment, file, signal);
  const frame = within({ tier: undefined, timeout: undefined, values: {} }, { ...file.defaults });
  const outer = within(frame, contract);
  const done: StepResult[] = [];
  let parity: ParityCheck | undefined;
  let untidy: Problem[];
  try {
    await runSteps(contract, trial, outer, done);
    parity = await parityOf(contract, done[0], bench);
  } finally {
    untidy = await cleanUp(contract.cleanup ?? [], trial, contract.steps ? outer : (done[0]?.after ?? outer));
  }
  if (signal?.aborted && untidy.length === 0) return skipped(subject, INTERRUPTED);

  const wrongTiers = done.flatMap((step) => step.wrongTiers);
  const problems = [
    ...inOrderOfCause(done.at(-1)?.problems ?? [], wrongTiers),
    ...parityProblems(parity),
    ...untidy,
  ];
  if (problems.length === 0) {
    for (const [index, { tool }] of stepsOf(contract).entries()) {
      const success = done[index]?.success;
      if (success) bench.onTime(tool, success.elapsedMs);
    }
  }
  return judged(subject, problems, {
    notes: [...new Set(trial.notes)],
    durationMs: Math.round(performance.now() - startedAt),
    ...(wrongTiers.length > 0 && { wrongTiers }),
    ...(parity && { parity }),
  });
}

/** Why not even the first call is made. A lifecycle must not begin unless it may also clean up. */
async function obstacleTo(contract: Contract, { deployment, file }: Bench): Promise<Problem | undefined> {
  for (const { tool, tier } of callsOf(contract, file)) {
    const obstacle = tool === undefined ? undefined : await deployment.obstacleTo(tool, tier);
    const expectsRefusal =
      obstacle?.refusedBy && stepsOf(contract).some(({ expect }) => expect?.status === 'error');
    if (obstacle && !expectsRefusal) return replyProblem(obstacle, tier);
  }
  // A step is vouched for by those after it, so the last must speak for itself.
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
async function runSteps(contract: Contract, trial: Trial, outer: Frame, done: StepResult[]): Promise<void> {
  const tried = new Set<string>();
  for (const [index, step] of stepsOf(contract).entries()) {
    const frame = within(outer, step);
    const key = JSON.stringify([step.tool, frame.tier]);
    const guarded = !tried.has(key) && isGuarded({ wrongTiers: contract.wrongTiers, ...step }, frame.tier);
    if (guarded) tried.add(key);
    const result = await runStep(step, guarded, trial, frame);
    const place = `step ${index + 1} (${step.name ?? step.tool})`;
    const problems = contract.steps ? seenFrom('lifecycle_broken', place, result.problems) : result.problems;
    done.push({ ...result, problems });
    if (problems.length > 0 || trial.signal?.aborted) return;
  }
}

async function parityOf(
  { tool, parity: wanted }: Contract,
  step: StepResult | undefined,
  { second, deployment, file }: Bench,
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
