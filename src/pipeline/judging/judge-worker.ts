import { parentPort } from 'node:worker_threads';
import { prepareClassifier } from '../../../classifier/index.js';
import type { BlobRow } from '../../store/blobs.js';
import { judgeBatch } from './judge-batch.js';
import type { FromJudge, ToJudge } from './messages.js';

const send = (message: FromJudge) => parentPort?.postMessage(message);
let deliverBlobs: (blobs: BlobRow[]) => void = () => undefined;

function askForBlobs(wanted: string[]): Promise<BlobRow[]> {
  send({ wanted });
  return new Promise((resolve) => {
    deliverBlobs = resolve;
  });
}

// What is thrown here ends the thread, and reaches its owner as the worker's error.
parentPort?.on('message', async (message: ToJudge) => {
  if ('blobs' in message) deliverBlobs(message.blobs);
  else send({ judged: await judgeBatch(message.batch, askForBlobs) });
});
prepareClassifier();
send({ ready: true });
