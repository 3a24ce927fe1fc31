// The entry point of the judging process. It works on one batch at a time, and may ask for blobs in the middle.
import { prepareClassifier } from '../../../classifier/index.js';
import { messageOf } from '../../common/errors.js';
import type { BlobRow } from '../../store/blobs.js';
import { type Batch, type JudgedBatch, judgeBatch } from './judge-batch.js';

export type ToJudge = { readonly batch: Batch } | { readonly blobs: BlobRow[] };

export type FromJudge =
  | { readonly ready: true }
  | { readonly wanted: string[] }
  | { readonly judged: JudgedBatch }
  | { readonly failed: string };

const send = (message: FromJudge) => process.send?.(message);
let deliverBlobs: (blobs: BlobRow[]) => void = () => undefined;

function askForBlobs(wanted: string[]): Promise<BlobRow[]> {
  send({ wanted });
  return new Promise((resolve) => {
    deliverBlobs = resolve;
  });
}

process.on('message', async (message: ToJudge) => {
  if ('blobs' in message) return deliverBlobs(message.blobs);
  try {
    send({ judged: await judgeBatch(message.batch, askForBlobs) });
  } catch (error) {
    send({ failed: messageOf(error) });
  }
});
prepareClassifier();
send({ ready: true });
