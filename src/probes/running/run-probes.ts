import { ok, type ProbeResult, voidsObservation } from '../../../scoring/observation/probe-result.js';
import { PROBES, type ProbeId, type Probes, unattemptedProbes } from '../../../scoring/observation/probes.js';
import { isGated } from '../../../scoring/status.js';
import { ConnectError, type ConnectOptions, connect, reconnectorOf, type Target } from '../../mcp/index.js';
import { DEFAULT_TIMEOUT_MS, failureOfError, type Http } from '../../net/index.js';

import type { Probe, Visit } from '../define-probe.js';
import { type Documents, fetchDocument, type SharedDocuments } from '../documents/fetch-documents.js';
import { PROBE_TABLE } from '../probe-table.js';
import { maskVolatile } from './mask-volatile.js';
import { ServerDeadline } from './server-deadline.js';

/** A whole server may take as long as this many time-outs. */
export const DEADLINE_IN_TIMEOUTS = 6;
/** Added for a command, since `npx` and `uvx` may download the server first. */
export const START_UP_MS = 60_000;
/** One time-out may be a slow list. After two, the server has stopped answering. */
export const MAX_TIMEOUTS = 2;

const LAST_LIST: ProbeId = 'resourceTemplates';
const IN_ORDER = Object.entries(PROBE_TABLE) as [ProbeId, Probe<unknown>][];

export interface ProbeSetting
  extends Pick<ConnectOptions, 'timeoutMs' | 'startTimeoutMs' | 'env' | 'signal' | 'startCommand' | 'era'> {
  readonly http: Http;
  readonly sharedDocuments: SharedDocuments;
  /** Also list the tools as a client without capabilities, to compare with a list that was read that way. */
  readonly alsoPlainTools?: boolean;
  /** Awaited once the lists are read, before any request that might end the server. */
  readonly afterLists?: () => Promise<unknown>;
}

/** Runs the chosen probes in the table's order, and records their results in the visit. */
export type ProbeRunner = (isChosen: (id: ProbeId) => boolean, cardUrls?: Visit['cardUrls']) => Promise<void>;

/** Decides which probes run. `options` make another connection under the same deadline. */
export type ProbePlan = (run: ProbeRunner, visit: Visit, options: ConnectOptions) => Promise<void>;

/** Runs the probes that apply to one endpoint, one at a time; without a plan, all of them. It never rejects. */
export async function runProbes(
  target: Target,
  setting: ProbeSetting,
  plan: ProbePlan = (run) => run(() => true),
): Promise<Probes> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, sharedDocuments, env, startCommand, startTimeoutMs } = setting;
  const overHttp = target.kind === 'http';
  const deadline = new ServerDeadline(
    timeoutMs * DEADLINE_IN_TIMEOUTS + (overHttp ? 0 : START_UP_MS),
    setting.signal,
  );
  const { signal } = deadline;
  const http = deadline.meter(setting.http, timeoutMs);
  const documents: Documents = {
    own: (url, accept) => fetchDocument(http, url, accept, signal),
    shared: (url, accept) => deadline.exempt(sharedDocuments.get(url, accept)),
  };
  const options = { http, signal, env, startCommand, startTimeoutMs, timeoutMs: setting.timeoutMs };
  const probes = unattemptedProbes(overHttp);
  const client = await connect(target, { ...options, era: setting.era }).catch(
    (error: ConnectError) => error,
  );
  const connection = client instanceof ConnectError ? undefined : reconnectorOf(client, target, options);
  try {
    const visit = { target, client, connection, documents, probes };
    await plan(runnerOf(visit, signal, setting.afterLists), visit, options);
    // Closed first, since a command may hold a lock or a port that a second copy of it needs.
    await connection?.close();
    if (setting.alsoPlainTools) probes.tools = await withPlainItems(probes.tools, target, options);
  } finally {
    await connection?.close();
    deadline.dispose();
  }
  return probes;
}

/** If the second list can't be read, the first stands alone and is compared whole. */
async function withPlainItems(
  tools: Probes['tools'],
  target: Target,
  options: ConnectOptions,
): Promise<Probes['tools']> {
  if (tools.state !== 'ok') return tools;
  const client = await connect(target, { ...options, plainClient: true }).catch(() => undefined);
  const plain = await client?.list('tools');
  await client?.close();
  return plain?.state === 'ok' ? ok({ ...tools.value, plainItems: plain.value.items }) : tools;
}

function runnerOf(visit: Visit, signal: AbortSignal, afterLists?: ProbeSetting['afterLists']): ProbeRunner {
  const results: Record<ProbeId, ProbeResult<unknown>> = visit.probes;
  const { client, target } = visit;
  let timeouts = 0;
  // A dead server is asked nothing more.
  let stopped = client instanceof ConnectError && !isGated(client.failure);
  return async (isChosen, cardUrls) => {
    const narrowed = { ...visit, cardUrls };
    for (const [id, probe] of IN_ORDER.filter(([id]) => isChosen(id))) {
      if ((PROBES[id].httpOnly && target.kind !== 'http') || (stopped && !probe.passive)) continue;
      const result = await runOne(probe, narrowed, signal);
      results[id] = result;
      if (id === LAST_LIST) await afterLists?.();
      if (result.state !== 'failed' || probe.passive) continue;
      if (result.cause === 'timeout') timeouts++;
      stopped = voidsObservation(result) || signal.aborted || timeouts >= MAX_TIMEOUTS;
    }
  };
}

async function runOne(
  probe: Probe<unknown>,
  visit: Visit,
  signal: AbortSignal,
): Promise<ProbeResult<unknown>> {
  try {
    // Recorded as a failure, so that an interrupted run cannot pass for a finished one.
    if (!probe.passive) signal.throwIfAborted();
    return await probe.run(visit);
  } catch (error) {
    return failureOfError(error);
  }
}

/** Masks what differs from one request to the next. Redact secrets first: a masked secret no longer matches. */
export function withoutVolatile(probes: Probes): Probes {
  const results: Record<ProbeId, ProbeResult<unknown>> = { ...probes };
  for (const [id, probe] of IN_ORDER) {
    const result = results[id];
    if (result.state === 'failed') results[id] = { ...result, detail: maskVolatile(result.detail) };
    else if (result.state === 'ok' && probe.withoutVolatile)
      results[id] = ok(probe.withoutVolatile(result.value));
  }
  return results as Probes;
}
