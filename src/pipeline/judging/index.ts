import PQueue from 'p-queue';
import type { Endpoint, Observation } from '../../../scoring/observation/observation.js';
import { unattemptedProbes } from '../../../scoring/observation/probes.js';
import type { LabelOverride, Report } from '../../../scoring/report.js';
import type { Probed } from '../assessing/assess.js';
import type { Batch, BatchServer, BlobReader, JudgedBatch } from './judge-batch.js';
import { JudgeCrash, JudgeProcess } from './judge-process.js';

export type { JudgedBatch, ServerOutcome } from './judge-batch.js';

/** An ordinary batch takes well under a second, and a server at the size limit a few. */
const TIME_LIMIT_MS = 60_000;

/** One judging process serves every run and job of this one. */
let current: JudgeProcess | undefined;
const turns = new PQueue({ concurrency: 1 });

/** Starts the judging process ahead of the first result. */
export function startJudge(): JudgeProcess {
  if (!current || current.ended) current = new JudgeProcess();
  return current;
}

/** Judges a batch. A server that crashes the judge is set aside as our fault, and costs no other its result. */
export async function judgeResults(
  batch: Batch,
  read: BlobReader,
  timeLimitMs = TIME_LIMIT_MS,
): Promise<JudgedBatch> {
  const judge = (servers: readonly BatchServer[]) =>
    turns.add(() => startJudge().judge({ ...batch, servers }, timeLimitMs, read));
  const whole = await judge(batch.servers).catch(ifCrash);
  if (!(whole instanceof JudgeCrash)) return whole;

  const parts: JudgedBatch[] = [];
  for (const server of batch.servers) {
    const alone = await judge([server]).catch(ifCrash);
    parts.push(alone instanceof JudgeCrash ? await judge([recordOfCrash(server, alone)]) : alone);
  }
  return {
    rows: {
      staged: parts.flatMap(({ rows }) => rows.staged),
      history: parts.flatMap(({ rows }) => rows.history),
      blobs: parts.flatMap(({ rows }) => rows.blobs),
    },
    outcomes: parts.flatMap(({ outcomes }) => outcomes),
  };
}

/** The report of each stored observation, or `undefined` for one that crashes the judge. */
export async function judgeAgain(
  stored: readonly Observation[],
  overrides: readonly LabelOverride[],
): Promise<(Report | undefined)[]> {
  const observations = stored.map((observation) => JSON.stringify(observation));
  const reports = await turns
    .add(() => startJudge().judge({ observations, overrides }, TIME_LIMIT_MS))
    .catch(ifCrash);
  if (!(reports instanceof JudgeCrash)) return reports;
  if (stored.length === 1) return [undefined];
  return (await Promise.all(stored.map((one) => judgeAgain([one], overrides)))).flat();
}

function ifCrash(error: unknown): JudgeCrash {
  if (error instanceof JudgeCrash) return error;
  throw error;
}

function recordOfCrash(server: BatchServer, crash: JudgeCrash): BatchServer {
  const probed: Probed = JSON.parse(server.probed);
  const endpoints = probed.endpoints.map((endpoint) => asOurFault(endpoint, crash));
  return { ...server, probed: JSON.stringify({ ...probed, endpoints }), crashed: true };
}

/** Keeps whether the server answered, so that it is not called down, and drops the text that it sent. */
function asOurFault(endpoint: Endpoint, crash: JudgeCrash): Endpoint {
  if (!endpoint.probed) return endpoint;
  const { handshake } = endpoint.probes;
  return {
    ...endpoint,
    carried: undefined,
    probes: {
      ...unattemptedProbes(endpoint.kind === 'remote'),
      handshake:
        handshake.state === 'ok'
          ? {
              ...handshake,
              value: {
                ...handshake.value,
                instructions: undefined,
                serverInfo: null,
                capabilities: { tools: {} },
              },
            }
          : handshake,
      tools: {
        state: 'failed',
        fault: 'ours',
        cause: 'internal',
        detail: `judging failed: ${crash.message}`,
      },
    },
  };
}
