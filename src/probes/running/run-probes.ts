import type { Probes } from '../../../scoring/observation/probes.js';
import { LIST_PROBES } from '../../../scoring/observation/read-list.js';
import { isGated } from '../../../scoring/status.js';
import { ConnectError, type ConnectOptions, connect, type McpClient, type Target } from '../../mcp/index.js';
import { DEFAULT_TIMEOUT_MS, type Environment, failureOfError, type Http } from '../../net/index.js';
import { probeList } from '../client/lists.js';
import { timingOf } from '../client/timing.js';
import { tlsOf } from '../client/tls.js';
import { Connection } from '../connection.js';
import { probeCards } from '../documents/cards.js';
import { type Documents, fetchDocument, type SharedDocuments } from '../documents/fetch-documents.js';
import { probeIssuerMetadata } from '../documents/issuer-metadata.js';
import { probeResourceMetadata } from '../documents/resource-metadata.js';
import { ProbeRun } from '../probe-run.js';
import { probeForeignOrigin } from '../refusals/foreign-origin.js';
import { probeMalformedRequest } from '../refusals/malformed-request.js';
import { probeUnknownMethod } from '../refusals/unknown-method.js';
import { probeUnknownSession } from '../refusals/unknown-session.js';
import { probeUnknownTool } from '../refusals/unknown-tool.js';
import { ok } from '../results.js';
import { ServerDeadline } from './server-deadline.js';

/** A whole server may take as long as this many time-outs. */
const DEADLINE_IN_TIMEOUTS = 6;
/** On top, for a command: `npx` and `uvx` may download the server first. */
const START_UP_MS = 60_000;

export interface ProbeSetting {
  readonly http: Http;
  readonly sharedDocuments: SharedDocuments;
  readonly timeoutMs?: number;
  readonly env?: Environment;
  readonly signal?: AbortSignal;
}

/** One endpoint while it is being probed. */
interface Visit {
  readonly target: Target;
  readonly run: ProbeRun;
  readonly connectOptions: ConnectOptions;
  readonly documents: Documents;
}

/** Runs every probe that applies to one endpoint, one at a time. It never rejects. */
export async function runProbes(target: Target, setting: ProbeSetting): Promise<Probes> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, sharedDocuments, env } = setting;
  const overHttp = target.kind === 'http';
  const deadline = new ServerDeadline(
    timeoutMs * DEADLINE_IN_TIMEOUTS + (overHttp ? 0 : START_UP_MS),
    setting.signal,
  );
  const { signal } = deadline;
  const http = deadline.meter(setting.http, timeoutMs);
  const run = new ProbeRun(overHttp, signal);
  const documents: Documents = {
    own: (url, accept) => fetchDocument(http, url, accept, signal),
    shared: (url, accept) => deadline.exempt(sharedDocuments.get(url, accept)),
  };
  try {
    await visitEndpoint({
      target,
      run,
      documents,
      connectOptions: { http, signal, env, timeoutMs: setting.timeoutMs },
    });
  } catch (error) {
    run.probes.handshake = failureOfError(error);
  } finally {
    deadline.dispose();
  }
  return run.probes;
}

async function visitEndpoint(visit: Visit): Promise<void> {
  let client: McpClient;
  try {
    client = await connect(visit.target, visit.connectOptions);
  } catch (error) {
    if (error instanceof ConnectError) return probeTurnedAway(visit, error);
    throw error;
  }
  const connection = new Connection(client, visit.target, visit.connectOptions);
  try {
    await probeAsClient(visit, client);
    await probeDocuments(visit);
    // Last, since a firewall may take offence at them and refuse whatever follows.
    if (!isGated(visit.run.probes.tools)) await probeRefusals(visit, client, connection);
  } finally {
    await connection.close();
  }
}

/** A dead server is asked nothing more. One that wants credentials may still publish its documents. */
async function probeTurnedAway(visit: Visit, { failure, challenge, answer }: ConnectError): Promise<void> {
  const { target, run } = visit;
  run.probes.handshake = failure;
  if (target.kind !== 'http') return;
  if (failure.cause === 'tls') run.probes.tls = failure;
  if (!isGated(failure)) return;
  run.probes.challenge = ok(challenge);
  if (answer) run.probes.tls = tlsOf(target.url, answer.url, answer.tlsProtocol);
  await probeDocuments(visit);
}

/** What an ordinary client would do, and what went by meanwhile. */
async function probeAsClient({ target, run }: Visit, client: McpClient): Promise<void> {
  run.probes.handshake = ok(client.handshake);
  for (const kind of LIST_PROBES) await run.ask(kind, () => probeList(client, kind));
  await run.ask('unknownTool', () => probeUnknownTool(client, run.probes.tools));
  run.probes.timing = timingOf(client);
  run.probes.traffic = ok(client.traffic());
  if (target.kind !== 'http') return;
  run.probes.challenge = ok(client.challenge());
  run.probes.tls = tlsOf(target.url, client.handshake.redirectedTo ?? target.url, client.tlsProtocol);
}

async function probeDocuments({ target, run, documents }: Visit): Promise<void> {
  if (target.kind !== 'http') return;
  const { probes } = run;
  const endpoint = new URL(target.url);
  const challenge = probes.challenge.state === 'ok' ? probes.challenge.value : null;
  await run.ask('resourceMetadata', () => probeResourceMetadata(endpoint, challenge, documents));
  await run.ask('issuerMetadata', () =>
    probeIssuerMetadata(endpoint, challenge, probes.resourceMetadata, documents),
  );
  await run.ask('cards', () => probeCards(endpoint, documents));
}

async function probeRefusals(
  { target, run }: Visit,
  client: McpClient,
  connection: Connection,
): Promise<void> {
  if (target.kind === 'http') await run.ask('unknownSession', () => probeUnknownSession(client));
  await run.ask('unknownMethod', () => connection.provoke(probeUnknownMethod));
  if (target.kind === 'http') await run.ask('foreignOrigin', () => connection.provoke(probeForeignOrigin));
  await run.ask('malformedRequest', () => connection.provoke(probeMalformedRequest));
}
