import { MEBIBYTE } from '../common/units.js';
import { DEFAULT_MAX_BYTES, type NetError, netError } from '../net/index.js';

export const MAX_LIST_PAGES = 200;
export const MAX_LIST_ITEMS = 10_000;
export const MAX_LIST_BYTES = 32 * MEBIBYTE;
/** All the pages of a list together may take this many time-outs. */
export const LIST_TIMEOUTS = 6;
/** A command may have to install itself before it answers. */
export const START_TIMEOUT_MS = 60_000;
/** The waits before each new try after a 429 without `Retry-After`. */
export const BACKOFF_MS = [250, 500] as const;
/** The waits before an empty tool list is asked for again: two seconds in all. */
export const LATE_TOOLS_WAITS_MS = [100, 300, 600, 1_000] as const;
export const MAX_RESUMPTIONS = 20;
/** How much is kept of a body that is not JSON-RPC. */
export const MAX_EXCERPT_LENGTH = 2_000;

export function messageTooLarge(subject: string): NetError {
  return netError('too_large', `${subject} is over the limit of ${DEFAULT_MAX_BYTES / MEBIBYTE} MiB`);
}
