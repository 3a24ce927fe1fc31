import { textOf } from '../json/values.js';
import { compareCard, compareProvenance } from './card/index.js';
import { judgeDeclared } from './card/judge-declared.js';
import { DIMENSIONS } from './dimensions/index.js';
import { assessDrift } from './drift/assess-drift.js';
import { bestRemote, judgeRemotes, serverOf } from './engine/remotes.js';
import { erroredRun } from './engine/run-dimension.js';
import { unscored } from './engine/score-endpoint.js';
import type { Subject } from './engine/subject.js';
import { endpointSummaries, reachOf, signInOf } from './engine/summaries.js';
import { finding } from './findings/catalogue.js';
import { findingsOf } from './findings/index.js';
import { METHOD } from './method.js';
import {
  type Endpoint,
  type Observation,
  type RecordedObservation,
  upgradeObservation,
} from './observation/observation.js';
import { ourFault } from './our-fault.js';
import { clip } from './quote.js';
import type { LabelOverride, Report } from './report.js';
import { type StatusResult, statusOf } from './status.js';
import { overridesFor } from './tools/apply-override.js';

export interface JudgeOptions {
  /** The operator's label corrections. Those for other servers, or for tools that have changed, are ignored. */
  readonly overrides?: readonly LabelOverride[];
}

export interface Judgement {
  readonly report: Report;
  /** Those of each endpoint. */
  readonly dimensions: readonly Report['dimensions'][];
  /** The index of the endpoint that the report is about; -1 when there is none. */
  readonly scored: number;
}

/** The report of an observation. It reads no clock, network or file, and a bug in it costs only this report. */
export function judge(recorded: RecordedObservation, options: JudgeOptions = {}): Report {
  return judgeInDetail(recorded, options).report;
}

/** The same, with what a report leaves out of the endpoints that were not scored. */
export function judgeInDetail(recorded: RecordedObservation, { overrides = [] }: JudgeOptions): Judgement {
  const observation = upgradeObservation(recorded);
  try {
    const judgement = judgementOf(observation, overridesFor(observation.name, overrides));
    return { ...judgement, report: underRuleOfOurFault(observation, judgement.report) };
  } catch (error) {
    const [endpoint] = observation.endpoints;
    const dimensions = DIMENSIONS.map((dimension) => erroredRun(dimension, error).result);
    const status = endpoint ? statusOf(endpoint) : statusWithoutEndpoint(observation);
    const report = { ...blankReport(observation, remoteUrlOf(endpoint), status), dimensions };
    return { report: underRuleOfOurFault(observation, report), dimensions: [], scored: -1 };
  }
}

function judgementOf(observation: Observation, overrides: readonly LabelOverride[]): Judgement {
  const server = serverOf(observation, overrides);
  const remotes = judgeRemotes(server);
  const best = bestRemote(remotes);
  const status = best?.status ?? statusWithoutEndpoint(observation);
  const report = blankReport(observation, remoteUrlOf(best?.endpoint), status);
  Object.assign(
    report,
    best?.scoring,
    best?.subject ? partsOf(best.subject) : { provenance: compareProvenance(observation.listing, null) },
    reachOf(remotes),
    signInOf(remotes),
    endpointSummaries(observation, remotes),
    best?.subject?.endpoint.carried && { carried: best.subject.endpoint.carried },
  );
  report.drift = assessDrift(observation, server.changeLog.tonight(), status.status);
  report.findings = findingsOf({ server, remotes, best, report });
  Object.assign(report, judgeDeclared(observation, report, overrides));
  const dimensions = remotes.map(({ scoring }) => scoring.dimensions);
  return { report, dimensions, scored: best ? remotes.indexOf(best) : -1 };
}

function underRuleOfOurFault(observation: Observation, report: Report): Report {
  const fault = ourFault(observation, report);
  if (fault === null) return report;
  return {
    ...report,
    ...unscored(report.dimensions),
    remotes: report.remotes.map(withoutScore),
    ...(report.package && {
      package: withoutScore(report.package),
      packages: report.packages?.map(withoutScore),
    }),
    findings: [finding('our_fault', `No score is given, because ${fault}`), ...report.findings],
  };
}

/** A package that was not looked at has its name in `url`. */
function remoteUrlOf(endpoint: Endpoint | undefined): string | null {
  return endpoint?.kind === 'remote' ? endpoint.url : null;
}

function withoutScore<Summary>(summary: Summary): Summary {
  return { ...summary, score: null, band: null };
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
    basis: null,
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
function partsOf(subject: Subject): Pick<Report, 'server' | 'basis' | 'tools' | 'card' | 'provenance'> {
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
    basis: subject.tools() ? subject.endpoint.kind : null,
    tools: subject.tools()?.map(({ classification }) => classification) ?? null,
    card: compareCard(subject.endpoint),
    provenance: subject.provenance(),
  };
}
