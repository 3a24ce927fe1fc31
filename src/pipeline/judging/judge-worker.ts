// The entry point of the judging process. It works on one batch at a time, and may ask for blobs in the middle.
import { prepareClassifier } from '../../../classifier/index.js';
import { judge } from '../../../scoring/index.js';
import type { LabelOverride, Report } from '../../../scoring/report.js';
import { messageOf } from '../../common/errors.js';
import { limitHeapGrowth } from '../../common/process/limit-heap-growth.js';
import type { BlobRow } from '../../store/blobs.js';
import { type Batch, type JudgedBatch, judgeBatch } from './judge-batch.js';

/** Stored observations to judge again, each as JSON. */
export interface Replay {
  readonly observations: readonly string[];
  readonly overrides: readonly LabelOverride[];
}

export type ToJudge = Batch | Replay | { readonly blobs: BlobRow[] };

export type FromJudge =
  | { readonly ready: true }
  | { readonly wanted: string[] }
  | { readonly judged: JudgedBatch | Report[] }
  | { readonly failed: string };

const send = (message: FromJudge) => process.send?.(message);
let deliverBlobs: (blobs: BlobRow[]) => void = () => undefined;

function askForBlobs(wanted: string[]): Promise<BlobRow[]> {
  send({ wanted });
  return new Promise((resolve) => {
    deliverBlobs = resolve;
  });
}

function replay({ observations, overrides }: Replay): Report[] {
  return observations.map((text) => judge(JSON.parse(text), { overrides }));
}

process.on('message', async (message: ToJudge) => {
  if ('blobs' in message) return deliverBlobs(message.blobs);
  try {
    send({ judged: 'observations' in message ? replay(message) : await judgeBatch(message, askForBlobs) });
  } catch (error) {
    send({ failed: messageOf(error) });
  }
});
limitHeapGrowth();
prepareClassifier();
send({ ready: true });
