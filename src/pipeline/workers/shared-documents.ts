import { setTimeout as sleep } from 'node:timers/promises';
import { digestText } from '../../../scoring/digest.js';
import type { DocumentSharer } from '../../probes/index.js';
import { withRetries } from '../../store/errors.js';
import { claimDocument, settleDocument } from '../../store/jobs/documents.js';
import type { JobQueue } from '../../store/jobs/job-queue.js';

const POLL_MS = 100;

export interface DocumentSharing {
  readonly dispatchId: string;
  readonly workerId: string;
  readonly signal: AbortSignal;
  /** Must stop the probing: a document that we could not ask for says nothing of its server. */
  readonly onFailure: (error: unknown) => void;
}

/** Lets one worker fetch each of an origin's shared documents, and gives the others its result. */
export function documentSharer(
  queue: JobQueue,
  { dispatchId, workerId, signal, onFailure }: DocumentSharing,
): DocumentSharer {
  const share: DocumentSharer = async (url, fetch, isLasting) => {
    const key = digestText(`${dispatchId} ${url}`);
    for (;;) {
      const claim = await withRetries(() => claimDocument(queue, key, workerId));
      if (claim.state === 'fetched') return JSON.parse(claim.body);
      if (claim.state === 'yours') break;
      await sleep(POLL_MS, undefined, { signal });
    }
    const fetched = await fetch();
    const body = isLasting(fetched) && !signal.aborted ? JSON.stringify(fetched) : null;
    await withRetries(() => settleDocument(queue, key, body));
    return fetched;
  };
  return (url, fetch, isLasting) =>
    share(url, fetch, isLasting).catch((error: unknown) => {
      onFailure(error);
      throw error;
    });
}
