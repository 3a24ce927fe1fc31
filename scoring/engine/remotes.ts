import { isDeepStrictEqual } from 'node:util';
import { sharedSizeLimit } from '../../classifier/index.js';
import { ChangeLog } from '../drift/change-log.js';
import type { Endpoint, Observation } from '../observation/observation.js';
import { ourFaultAt } from '../our-fault.js';
import type { LabelOverride, Status } from '../report.js';
import { type StatusResult, statusOf } from '../status.js';
import { type ExaminedTool, examineList } from '../tools/examine-tool.js';
import { once } from './once.js';
import { type Scoring, scoreEndpoint, unscored } from './score-endpoint.js';
import { type Server, Subject } from './subject.js';

export interface JudgedRemote {
  readonly endpoint: Endpoint;
  readonly status: StatusResult;
  /** Absent when the endpoint was not probed. */
  readonly subject?: Subject;
  readonly scoring: Scoring;
}

/** A remote that answers speaks for the server before a dead one does, even when it has no score. */
const STANDING: Readonly<Record<Status, number>> = {
  live: 4,
  auth_required: 4,
  throttled: 3,
  empty: 2,
  not_mcp: 1,
  unreachable: 1,
  not_probed: 0,
};

export function serverOf(observation: Observation, overrides: readonly LabelOverride[]): Server {
  // Most servers with two remotes list the same tools on both, and classifying is the costly part.
  const examined: { items: readonly unknown[]; tools: ExaminedTool[] }[] = [];
  const sizeLimit = once(() => sharedSizeLimit(definitionsOf(observation)));
  return {
    observation,
    sizeLimit,
    changeLog: new ChangeLog(observation, overrides),
    examine(items) {
      const known = examined.find((list) => isDeepStrictEqual(list.items, items));
      if (known) return known.tools;
      const tools = examineList(items, overrides, sizeLimit());
      examined.push({ items, tools });
      return tools;
    },
  };
}

/** The tools, prompts and instructions of every endpoint. A tool list that several serve is read, and so counts, once. */
function definitionsOf({ endpoints }: Observation): unknown[] {
  const toolLists: unknown[][] = [];
  const others = endpoints.flatMap((endpoint) => {
    if (!endpoint.probed) return [];
    const { tools, prompts, handshake } = endpoint.probes;
    if (tools.state === 'ok' && !toolLists.some((items) => isDeepStrictEqual(items, tools.value.items)))
      toolLists.push(tools.value.items);
    return [
      ...(prompts.state === 'ok' ? prompts.value.items : []),
      handshake.state === 'ok' && handshake.value.instructions,
    ];
  });
  return [...toolLists.flat(), ...others];
}

export function judgeRemotes(server: Server): JudgedRemote[] {
  return server.observation.endpoints.map((endpoint) => {
    if (!endpoint.probed) return { endpoint, status: statusOf(endpoint), scoring: unscored([]) };
    const subject = new Subject(server, endpoint);
    const scoring = scoreEndpoint(subject);
    const spoilt = ourFaultAt(endpoint) !== null;
    return {
      endpoint,
      status: subject.status,
      subject,
      scoring: spoilt ? unscored(scoring.dimensions) : scoring,
    };
  });
}

/**
 * The remote that is scored. Between a live one and a gated one the score decides, not the status: otherwise
 * losing a poor live remote would raise the server's score. One that our code threw on comes first, so that
 * the bug is reported and no lesser remote stands in for it.
 */
export function bestRemote(remotes: readonly JudgedRemote[]): JudgedRemote | undefined {
  const errored = ({ scoring }: JudgedRemote) => scoring.dimensions.some(({ state }) => state === 'errored');
  return remotes.toSorted(
    (a, b) =>
      Number(errored(b)) - Number(errored(a)) ||
      STANDING[b.status.status] - STANDING[a.status.status] ||
      (b.scoring.score ?? -1) - (a.scoring.score ?? -1) ||
      Number(b.status.status === 'live') - Number(a.status.status === 'live'),
  )[0];
}
