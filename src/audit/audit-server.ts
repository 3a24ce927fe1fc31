import { nameOf } from '../../json/values.js';
import { UnobservableError } from '../common/errors.js';
import { redactSecrets } from '../common/secrets/index.js';
import { connect, type McpClient, Reconnector, RPC_CODES, type Target } from '../mcp/index.js';
import { notingTokens, secretsOfTarget } from '../mcp/target-secrets.js';
import {
  createHttp,
  DEFAULT_TIMEOUT_MS,
  type Environment,
  type Http,
  isLoopbackHost,
  NetError,
} from '../net/index.js';
import { httpTarget } from '../probes/index.js';
import { TimeBudget } from './budget.js';
import { chooseTools, type ToolChoices } from './choose-tools.js';
import { gather, type RequestRecord } from './gather.js';
import { judgeRequests, skipAll } from './judge-requests.js';
import { AUDIT_BUDGET_MS, LONGEST_TIMEOUT_MS, PLANNING_MS } from './limits.js';
import { planCalls } from './plan-calls.js';
import { RequestSender } from './request-sender.js';
import { trustScore } from './trust-score.js';
import type { AuditFailure, AuditPlan, AuditReport, AuditResult } from './types.js';
import { adviceOn, preventsObserving, unobservableReason } from './unobservable.js';

interface ToolListing {
  /** `null` when they could not be read, for the reason in `failure`. */
  readonly tools: readonly unknown[] | null;
  readonly failure?: AuditFailure;
  readonly record: RequestRecord;
}

export interface AuditOptions extends ToolChoices {
  /** Lists the tools and makes the plan, and sends nothing more. */
  readonly dryRun?: boolean;
  /** Told of every call before the first is made. */
  readonly onPlan?: (plan: AuditPlan) => void;
  /** Gives the target its token or certificates. It runs within the audit's time, which `signal` marks. */
  readonly authorize?: (target: Target, signal: AbortSignal) => Promise<Target>;
  /** For one answer. Default 10,000, and 15,000 at most. */
  readonly timeoutMs?: number;
  /** For the whole audit. Default 23,000. */
  readonly budgetMs?: number;
  readonly allowPrivate?: boolean;
  readonly env?: Environment;
  readonly signal?: AbortSignal;
}

const NO_SCORE = { trustScore: null, band: null } as const;

/** Looks for failures that look like success. Rejects only for bad input, such as a tool that is not listed. */
export async function auditServer(given: Target | string, options: AuditOptions = {}): Promise<AuditReport> {
  const auditedAt = new Date().toISOString();
  const typed = typeof given === 'string' ? httpTarget(given) : given;
  const { shown, secrets: known } = secretsOfTarget(typed);
  const secrets = [...known];
  const onPlan = (plan: AuditPlan) => options.onPlan?.(redactPlan(plan, secrets));
  const budget = new TimeBudget(options.budgetMs ?? AUDIT_BUDGET_MS, options.signal);
  const run = async () => {
    const target = (await options.authorize?.(typed, budget.signal)) ?? typed;
    const noted = target.kind === 'http' ? notingTokens(target, secrets) : target;
    return reach(noted, budget, { ...options, onPlan });
  };
  const findings = await run()
    .catch(asUnobserved)
    .finally(() => budget.end());
  return { target: shown, auditedAt, ...redactFindings(findings, secrets) };
}

async function reach(target: Target, budget: TimeBudget, options: AuditOptions): Promise<AuditResult> {
  const http = httpFor(target, options);
  // Tools are called as a plain client, or they would ask for what we declare and then fail at our refusal.
  const open = (plainClient = true) =>
    connect(target, {
      http,
      env: options.env,
      timeoutMs: options.timeoutMs,
      signal: budget.signal,
      plainClient,
    });
  try {
    return await examine(open, budget, options);
  } finally {
    await http?.close();
  }
}

function httpFor(target: Target, { allowPrivate, env }: AuditOptions): Http | undefined {
  if (target.kind === 'stdio') return undefined;
  const hostRate = isLoopbackHost(new URL(target.url).hostname) ? 0 : undefined;
  return createHttp({ allowedOrigins: [target.url], allowPrivate, hostRate, obeyRetryAfter: false, env });
}

async function examine(
  open: (plainClient?: boolean) => Promise<McpClient>,
  budget: TimeBudget,
  options: AuditOptions,
): Promise<AuditResult> {
  const timeoutMs = Math.min(options.timeoutMs ?? DEFAULT_TIMEOUT_MS, LONGEST_TIMEOUT_MS);
  const client = await open();
  const connection = new Reconnector(open, client);
  const sender = new RequestSender(connection, budget, timeoutMs);
  try {
    const listing = await listTools(client, budget, timeoutMs);
    const { tools, plan: plain } = makePlan(listing.tools, options, budget);
    const hidden = listing.tools ? await hiddenTools(open(false), listing.tools) : [];
    const plan = { ...plain, leftOut: [...plain.leftOut, ...hidden] };
    if (options.dryRun) return dryRun(plan, listing);
    options.onPlan?.(plan);
    const records = [listing.record, ...(await gather(sender, plan.calls, { tools, budget, timeoutMs }))];
    const obstacle = unobservableReason(records);
    if (obstacle) return unobserved(obstacle, plan);
    const probes = judgeRequests(records);
    return { status: 'audited', ...trustScore(probes, records), probes, plan };
  } finally {
    await connection.close();
  }
}

/** The tools that only a client with capabilities is shown. */
async function hiddenTools(
  opening: Promise<McpClient>,
  shown: readonly unknown[],
): Promise<AuditPlan['leftOut']> {
  const client = await opening.catch(() => undefined);
  const list = await client?.list('tools');
  await client?.close();
  const known = new Set(shown.map(nameOf));
  const names = list?.state === 'ok' ? list.value.items.map(nameOf) : [];
  const reason = 'it needs sampling, elicitation or roots, which an audit does not grant';
  return names.filter((name) => !known.has(name)).map((tool) => ({ tool, reason }));
}

function makePlan(listed: readonly unknown[] | null, choices: ToolChoices, budget: TimeBudget) {
  const startPlanningClock = () => {
    const until = Math.max(0, budget.remainingMs - PLANNING_MS);
    return () => budget.remainingMs > until;
  };
  const { chosen, leftOut } = listed
    ? chooseTools(listed, choices, startPlanningClock())
    : { chosen: [], leftOut: [] };
  return { tools: chosen, plan: { calls: planCalls(chosen, startPlanningClock()), leftOut } };
}

function dryRun(plan: AuditPlan, { failure }: ToolListing): AuditResult {
  if (failure) return unobserved(failure, null);
  const probes = skipAll({ detail: 'this is a dry run', howToRun: 'Run it without --dry-run.' });
  return { status: 'dry_run', ...NO_SCORE, probes, plan };
}

function asUnobserved(error: unknown): AuditResult {
  if (error instanceof NetError) return unobserved(error.failure, null);
  if (!(error instanceof UnobservableError)) throw error;
  const obstacle = { cause: 'auth_required', detail: error.message } as const;
  return unobserved(obstacle, null, 'Run it again once a token can be had.');
}

function unobserved(
  { cause, detail }: AuditFailure,
  plan: AuditPlan | null,
  howToRun = adviceOn(cause),
): AuditResult {
  const probes = skipAll({ detail: 'the server could not be audited', howToRun });
  return { status: 'unobserved', ...NO_SCORE, obstacle: { cause, detail }, probes, plan };
}

/** Redacts what a server may have echoed, and not our own tags, which a secret such as `timeout` would corrupt. */
function redactFindings(findings: AuditResult, secrets: readonly string[]): AuditResult {
  const probes = findings.probes.map((probe) => ({
    ...probe,
    detail: redactSecrets(probe.detail, secrets),
    evidence: probe.evidence.map(({ status, ...said }) => ({ status, ...redactSecrets(said, secrets) })),
  }));
  return {
    ...findings,
    ...(findings.status === 'unobserved' && { obstacle: redactSecrets(findings.obstacle, secrets) }),
    probes,
    plan: findings.plan && redactPlan(findings.plan, secrets),
  };
}

function redactPlan({ calls, leftOut }: AuditPlan, secrets: readonly string[]): AuditPlan {
  return {
    calls: calls.map(({ kind, ...call }) => ({ kind, ...redactSecrets(call, secrets) })),
    leftOut: redactSecrets(leftOut, secrets),
  };
}

/** Throws a `NetError` when we had no access or the time ran out. */
async function listTools(client: McpClient, budget: TimeBudget, timeoutMs: number): Promise<ToolListing> {
  const startedAt = performance.now();
  const list = await client.list('tools', { timeoutMs });
  const elapsedMs = performance.now() - startedAt;
  if (list.state === 'ok' || list.rpcCode === RPC_CODES.methodNotFound) {
    const seen = { detail: 'listed', elapsedMs: client.latencies().at(-1) ?? elapsedMs };
    const reply = { ...seen, kind: 'success', substance: 'something', faults: [] } as const;
    return { tools: list.state === 'ok' ? list.value.items : [], record: { kind: 'list', reply } };
  }
  if (preventsObserving(list.cause) || budget.remainingMs === 0) throw new NetError(list);
  const kind = list.cause === 'timeout' ? 'timeout' : 'unseen';
  return {
    tools: null,
    failure: list,
    record: { kind: 'list', reply: { kind, detail: `tools/list: ${list.detail}`, elapsedMs } },
  };
}
