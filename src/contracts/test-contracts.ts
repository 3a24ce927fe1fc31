import { basename, join } from 'node:path';
import { InputError } from '../common/errors.js';
import { redactSecrets } from '../common/secrets/index.js';
import { callerOf } from './checks/context.js';
import type { Deployment, DeploymentOptions, TierName } from './deployment/deployment.js';
import type { NoReply } from './deployment/reply.js';
import { firstDeployment, secondDeployment, tiersInUse } from './deployment/suite-deployments.js';
import { testedTools } from './file/contract-parts.js';
import { loadContracts, type Suite } from './file/load-contracts.js';
import { NO_TIER } from './file/schema.js';
import { HISTORY_FILE_NAME, type Past, updateHistory } from './history/history-file.js';
import { latencyOf, type RunRecord, trendOf, withRun } from './history/trends.js';
import { prepareRouteChecks } from './openapi/route-checks.js';
import { type ContractResult, judged, type TestReport, tally } from './report.js';
import { DEFAULT_CONCURRENCY, runContracts, selectContracts } from './run-contracts.js';

export interface TestOptions extends DeploymentOptions {
  /** A listed tool with no contract fails. */
  readonly requireAll?: boolean;
  /** Runs only the contracts of these names or tools. */
  readonly only?: readonly string[];
  /** Contracts at a time. Default: the file's, or 8. */
  readonly concurrency?: number;
  /** Where times and pass rates are kept. Default: `.assay-history.json` beside the file. `false` keeps none. */
  readonly history?: string | false;
  readonly onProgress?: (progress: { done: number; total: number; result: ContractResult }) => void;
  /** Stops the run. Clean-up is still done. */
  readonly signal?: AbortSignal;
}

/** Tests a server against a file of contracts. Rejects only for bad input, and then before any call. */
export async function testContracts(path: string, options: TestOptions = {}): Promise<TestReport> {
  const suite = await loadContracts(path, options.env);
  if (suite.contracts.length === 0 && !suite.file.openapi && !options.requireAll) {
    throw new InputError(`${path} has no contracts; assay test --init ${path} writes some`);
  }
  const deployment = await firstDeployment(suite, options);
  const second = await secondDeployment(suite, options);
  try {
    return await runSuite(suite, deployment, second, options);
  } finally {
    await Promise.all([deployment.close(), second?.close()]);
  }
}

async function runSuite(
  suite: Suite,
  deployment: Deployment,
  second: Deployment | undefined,
  options: TestOptions,
): Promise<TestReport> {
  const { file, source } = suite;
  const { only, signal } = options;
  const startedAt = new Date();
  const entries = selectContracts(suite, only);
  const compareRoutes = await prepareRouteChecks(suite, deployment);
  const tiers = tiersInUse(suite);
  const [shut] = await Promise.all([deployment.open(tiers), second?.open(tiers)]);

  const times = new Map<string, number[]>();
  const onTime = (tool: string, ms: number) => times.set(tool, [...(times.get(tool) ?? []), ms]);
  const secrets = () => [...suite.secrets, ...deployment.secrets, ...(second?.secrets ?? [])];
  const suiteContext = {
    file: { ...file, defaults: { timeout: options.timeoutMs, ...file.defaults } },
    deployment,
    second,
    signal,
    onTime,
  };
  let done = 0;
  const ofContracts = await runContracts(
    entries,
    suiteContext,
    options.concurrency ?? file.concurrency ?? DEFAULT_CONCURRENCY,
    (result) =>
      options.onProgress?.({ done: ++done, total: entries.length, result: scrubbed(result, secrets()) }),
  );
  const covered = new Set(suite.contracts.flatMap(testedTools));
  const uncovered = deployment.tools && [...deployment.tools.keys()].filter((tool) => !covered.has(tool));
  const results = [
    ...ofContracts,
    ...compareRoutes().filter(({ tool }) => !only || only.includes(tool ?? '')),
    ...(options.requireAll ? coverageResults(uncovered) : []),
  ].map((result) => scrubbed(result, secrets()));

  const counts = tally(results);
  const reachable = tiers.some((tier) => shut.get(tier)?.problem.outcome !== 'unreachable');
  const interrupted = signal?.aborted ?? false;
  const warnings = tierWarnings(shut, deployment);
  const run = { file: basename(source.path), passRate: only ? null : counts.passRate, times };
  const path = options.history ?? join(suite.folder, HISTORY_FILE_NAME);
  const past =
    path && reachable && !interrupted
      ? await saveToHistory(path, deployment.shown, run, warnings)
      : undefined;
  return {
    ...counts,
    trend: trendOf(run, past),
    file: source.path,
    target: deployment.shown,
    reachable,
    interrupted,
    startedAt: startedAt.toISOString(),
    durationMs: Date.now() - startedAt.getTime(),
    uncovered,
    latency: latencyOf(run, past),
    parity: second ? parityCounts(results) : null,
    warnings: redactSecrets(warnings, secrets()),
    results,
  };
}

function coverageResults(uncovered: readonly string[] | null): ContractResult[] {
  if (!uncovered) {
    const subject = {
      name: 'every tool has a contract',
      kind: 'coverage',
      tool: null,
      tools: [],
      line: null,
    } as const;
    return [judged(subject, [{ outcome: 'unreachable', message: 'the tools could not be listed' }])];
  }
  return uncovered.map((tool) =>
    judged({ name: tool, kind: 'coverage', tool, tools: [tool], line: null }, [
      { outcome: 'uncovered', message: 'the server lists it, and it has no contract' },
    ]),
  );
}

/** An expired token is refused by every tool, which must not be read as every tool being well guarded. */
function tierWarnings(shut: ReadonlyMap<TierName, NoReply>, { tools }: Deployment): string[] {
  return [...shut]
    .filter(([tier]) => tools !== null && tier !== undefined && tier !== NO_TIER)
    .map(
      ([tier, { problem }]) =>
        `${callerOf(tier)} cannot connect, so no tool's own guard was tried with it: ${problem.message}`,
    );
}

/** The history is advisory, so trouble with its file is a warning. */
async function saveToHistory(
  path: string,
  target: string,
  run: RunRecord,
  warnings: string[],
): Promise<Past | undefined> {
  try {
    return await updateHistory(path, target, (past) => withRun(past, run));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warnings.push(`this run is not kept in the history: ${error.message}`);
    return undefined;
  }
}

function parityCounts(results: readonly ContractResult[]): NonNullable<TestReport['parity']> {
  const counts = { same: 0, different: 0, unavailable: 0, not_compared: 0 };
  for (const { parity } of results) if (parity) counts[parity.state]++;
  return counts;
}

/** Only what may quote the server, so that a token such as `admin` leaves the names of tools and tiers alone. */
function scrubbed(result: ContractResult, secrets: readonly string[]): ContractResult {
  const { message, notes, problems, wrongTiers, parity } = result;
  const scrub = <Value>(value: Value) => redactSecrets(value, secrets);
  return {
    ...result,
    ...scrub({ message, notes }),
    problems: problems.map((problem) => ({ ...problem, message: scrub(problem.message) })),
    ...(wrongTiers && { wrongTiers: wrongTiers.map((check) => ({ ...check, detail: scrub(check.detail) })) }),
    ...(parity && { parity: { ...parity, detail: scrub(parity.detail) } }),
  };
}
