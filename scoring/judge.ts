import { exposureOf } from '../classifier/exposure.js';
import { highestRisk } from '../classifier/index.js';
import { CAPABILITIES, type Risk } from '../classifier/types.js';
import { textOf } from '../json/values.js';
import { compareCard, compareProvenance } from './card/index.js';
import { DIMENSIONS } from './dimensions/index.js';
import { assessDrift } from './drift/assess-drift.js';
import { bestRemote, type JudgedRemote, judgeRemotes, serverOf } from './engine/remotes.js';
import { erroredRun } from './engine/run-dimension.js';
import { unscored } from './engine/score-endpoint.js';
import type { Subject } from './engine/subject.js';
import { finding } from './findings/catalogue.js';
import { findingsOf } from './findings/index.js';
import { METHOD } from './method.js';
import { type Observation, type RecordedObservation, upgradeObservation } from './observation/observation.js';
import { ourFault } from './our-fault.js';
import { clip, shortName } from './quote.js';
import type { LabelOverride, Report } from './report.js';
import { isDead, type StatusResult, statusOf } from './status.js';

export interface JudgeOptions {
  /** The operator's label corrections. Those for other servers, or for tools that have changed, are ignored. */
  readonly overrides?: readonly LabelOverride[];
}

/** The report of an observation. It reads no clock, network or file, and a bug in it costs only this report. */
export function judge(recorded: RecordedObservation, { overrides = [] }: JudgeOptions = {}): Report {
  const observation = upgradeObservation(recorded);
  try {
    const own = overrides.filter(({ server }) => server === observation.name);
    return underRuleOfOurFault(observation, reportOf(observation, own));
  } catch (error) {
    const [endpoint] = observation.endpoints;
    const dimensions = DIMENSIONS.map((dimension) => erroredRun(dimension, error).result);
    const status = endpoint ? statusOf(endpoint) : statusWithoutEndpoint(observation);
    return underRuleOfOurFault(observation, {
      ...blankReport(observation, endpoint?.url ?? null, status),
      dimensions,
    });
  }
}

function reportOf(observation: Observation, overrides: readonly LabelOverride[]): Report {
  const server = serverOf(observation, overrides);
  const remotes = judgeRemotes(server);
  const best = bestRemote(remotes);
  const status = best?.status ?? statusWithoutEndpoint(observation);
  const report = blankReport(observation, best?.endpoint.url ?? null, status);
  Object.assign(
    report,
    best?.scoring,
    best?.subject ? partsOf(best.subject) : { provenance: compareProvenance(observation.listing, null) },
    reachOf(remotes),
  );
  report.remotes = remotes.map(summaryOf);
  report.drift = assessDrift(observation, server.changeLog.tonight(), status.status);
  report.findings = findingsOf({ server, remotes, best, report });
  return report;
}

function underRuleOfOurFault(observation: Observation, report: Report): Report {
  const fault = ourFault(observation, report);
  if (fault === null) return report;
  return {
    ...report,
    ...unscored(report.dimensions),
    remotes: report.remotes.map((remote) => ({ ...remote, score: null })),
    findings: [finding('our_fault', `No score is given, because ${fault}`), ...report.findings],
  };
}

function statusWithoutEndpoint({ listing }: Observation): StatusResult {
  if (listing?.remotes.length) return { status: 'not_probed', reason: 'skipped' };
  return { status: 'not_probed', reason: listing?.packages.length ? 'package_only' : 'no_endpoint' };
}

/** A report that knows nothing yet, and so calls nothing fine. */
function blankReport(
  { name, observedAt, listing }: Observation,
  url: string | null,
  status: StatusResult,
): Report {
  return {
    name,
    url,
    ...status,
    observedAt,
    method: METHOD,
    ...unscored([]),
    stale: false,
    risk: 'unknown',
    capabilities: null,
    exposure: null,
    listing,
    server: null,
    remotes: [],
    tools: null,
    overrides: [],
    card: { status: 'missing', reason: 'no endpoint was probed', differences: [] },
    provenance: { status: 'missing', comparedFields: [], disagreements: [] },
    drift: { state: 'not_assessed', reason: 'the observation was not judged' },
    findings: [],
  };
}

/** The parts of a report that describe the scored endpoint. */
function partsOf(subject: Subject): Pick<Report, 'server' | 'tools' | 'card' | 'provenance'> {
  const handshake = subject.value('handshake');
  const info = (key: string) => {
    const text = textOf(handshake?.serverInfo?.[key]);
    return text === undefined ? null : clip(text);
  };
  return {
    server: handshake
      ? {
          name: info('name'),
          version: info('version'),
          protocolVersion: clip(handshake.protocolVersion),
          transport: handshake.transport,
        }
      : null,
    tools: subject.tools()?.map(({ classification }) => classification) ?? null,
    card: compareCard(subject.endpoint),
    provenance: subject.provenance(),
  };
}

/** What the tools can do, over every remote. */
function reachOf(remotes: readonly JudgedRemote[]): Partial<Report> {
  const risks = remotes.flatMap(risksOf);
  const risk = risks.length > 0 ? highestRisk(risks) : 'unknown';
  const lists = remotes
    .map(({ subject }) => subject?.tools())
    .filter((list) => list !== undefined && list !== null);
  if (lists.length === 0) return { risk };
  const tools = [...new Set(lists.flat())];
  const classifications = tools.map(({ classification }) => classification);
  const held = new Set(classifications.flatMap(({ capabilities }) => capabilities));
  const applied = new Map(
    tools.flatMap(({ name, overrides }) => overrides.map((o) => [o, shortName(name)] as const)),
  );
  return {
    risk,
    capabilities: CAPABILITIES.filter((capability) => held.has(capability)),
    exposure: exposureOf(
      tools.map(({ definition }) => definition),
      classifications,
    ),
    overrides: [...applied].map(([override, tool]) => ({ ...override, tool })),
  };
}

/**
 * A dead remote can do nothing. One whose tools we did not read may do anything, and so may one that lists
 * nothing at all: it is more often broken, or waiting for credentials, than harmless.
 */
function risksOf({ subject, status }: JudgedRemote): Risk[] {
  if (isDead(status.status)) return [];
  if (subject?.poisoned().length) return ['high'];
  const tools = subject?.tools();
  return tools && status.status !== 'empty'
    ? ['low', ...tools.map(({ classification }) => classification.risk)]
    : ['unknown'];
}

function summaryOf({ endpoint, status, subject, scoring }: JudgedRemote): Report['remotes'][number] {
  return {
    url: endpoint.url,
    transport: subject?.value('handshake')?.transport ?? endpoint.declaredTransport,
    ...status,
    score: scoring.score,
    toolCount: subject?.tools()?.length ?? null,
  };
}
