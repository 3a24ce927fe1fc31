import type { Batch, BlobReader, JudgedBatch } from './judge-batch.js';
import { JudgeThread } from './judge-thread.js';

export type { JudgedBatch, Outcome } from './judge-batch.js';

/** A process has one, however many runs or jobs it works on. */
let thread: JudgeThread | undefined;

/** Starts the thread that takes judging off the one that probes. It pays only for a large run. */
export function prepareToJudgeMany(): void {
  if (!thread || thread.state === 'ended') thread = new JudgeThread();
}

/** Judges in that thread when it is running, and otherwise here: no result waits for it to start. */
export async function judgeResults(batch: Batch, read: BlobReader): Promise<JudgedBatch> {
  if (thread?.state === 'ready') return thread.judge(batch, read);
  const { judgeBatch } = await import('./judge-batch.js');
  return judgeBatch(batch, read);
}
