import type { BlobRow } from '../../store/blobs.js';
import type { Batch, JudgedBatch } from './judge-batch.js';

/** The judging thread works on one batch at a time, and may ask for blobs in the middle of it. */
export type ToJudge = { readonly batch: Batch } | { readonly blobs: BlobRow[] };

export type FromJudge =
  { readonly ready: true } | { readonly wanted: string[] } | { readonly judged: JudgedBatch };
