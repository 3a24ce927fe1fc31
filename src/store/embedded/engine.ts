import { messageOf } from '../../common/errors.js';
import { startWorker } from '../../common/process/start-worker.js';
import { StoreError } from '../errors.js';
import type { QueryChannel, QueryReply } from './messages.js';

interface Waiter {
  resolve(reply: QueryReply): void;
  reject(error: Error): void;
}

/** Runs PGlite in a thread: it blocks its event loop, which here would pass for a server's latency. */
export function startEngine(folder: string, location: string): QueryChannel {
  const worker = startWorker('engine-worker', import.meta.url, { workerData: { folder } });
  const waiting: Waiter[] = [];
  let failure: StoreError | undefined;

  const fail = (cause: string) => {
    failure ??= new StoreError(`the store in ${location} stopped: ${cause}`);
    for (const waiter of waiting.splice(0)) waiter.reject(failure);
  };
  const exited = new Promise<void>((resolve) => worker.once('exit', () => resolve()));
  worker
    .on('message', (reply: QueryReply) => waiting.shift()?.resolve(reply))
    .on('error', (error) => fail(messageOf(error)))
    .on('exit', () => fail('it was closed'));

  return {
    ask: (query) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        worker.postMessage(query);
        waiting.push({ resolve, reject });
      }),
    close: () => {
      worker.postMessage('close');
      return exited;
    },
  };
}
