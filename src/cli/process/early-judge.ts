import { once } from 'node:events';
import type { Observation } from '../../../scoring/observation/observation.js';
import type { Report } from '../../../scoring/report.js';
import { startWorker } from '../../common/process/start-worker.js';

/** Judges one observation. Gives `undefined` if the thread failed; the caller then judges it. */
export type EarlyJudge = (observation: Observation) => Promise<Report | undefined>;

/** Indexing the lexicons takes as long as probing a near server, so a thread does it meanwhile. */
export function startEarlyJudge(): EarlyJudge {
  const worker = startWorker('early-judge-worker', import.meta.url);
  const answer = once(worker, 'message').then(
    ([report]) => report,
    () => undefined,
  );
  worker.unref();
  return (observation) => {
    worker.ref();
    worker.postMessage(observation);
    return answer;
  };
}
