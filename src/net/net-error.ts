import type { FailureCause, ProbeFailure } from '../../scoring/observation/probe-result.js';
import { messageOf } from '../common/errors.js';

const MAX_DETAIL_LENGTH = 300;
const OUR_CAUSES: ReadonlySet<FailureCause> = new Set(['local_network', 'internal']);

/** A failed request. `failure` can be stored as a probe's result. */
export class NetError extends Error {
  override readonly name: string = 'NetError';
  readonly failure: ProbeFailure;

  constructor(failure: ProbeFailure, options?: ErrorOptions) {
    super(failure.detail, options);
    this.failure = failure;
  }
}

/** Makes a failure whose detail is one short line. */
export function failed(
  cause: FailureCause,
  detail: string,
  codes?: Pick<ProbeFailure, 'httpStatus' | 'rpcCode'>,
): ProbeFailure {
  const line = detail.slice(0, MAX_DETAIL_LENGTH).replace(/\s+/g, ' ').trim().toWellFormed();
  return { state: 'failed', fault: OUR_CAUSES.has(cause) ? 'ours' : 'theirs', cause, detail: line, ...codes };
}

export function netError(cause: FailureCause, detail: string): NetError {
  return new NetError(failed(cause, detail));
}

/** Turns an error into a failure. Anything but a `NetError`, even an interruption, counts as our fault. */
export function failureOfError(error: unknown): ProbeFailure {
  return error instanceof NetError ? error.failure : failed('internal', messageOf(error));
}
