import { MEBIBYTE } from '../common/units.js';

export const DEFAULT_TIMEOUT_MS = 10_000;
/** One body or message, after decompression. */
export const DEFAULT_MAX_BYTES = 16 * MEBIBYTE;
export const MAX_HEADER_BYTES = 64 * 1024;
export const MAX_JSON_DEPTH = 128;
/** Arrays and objects in one document. Each takes about thirty times its two bytes once parsed. */
export const MAX_JSON_CONTAINERS = 1_000_000;
export const MAX_REDIRECTS = 5;
/** Requests a second to one registrable domain. */
export const DEFAULT_HOST_RATE = 10;
/** The longest `Retry-After` that we wait for. During a longer one, requests fail as `throttled` without being sent. */
export const MAX_PAUSE_MS = 5_000;
/** The longest `Retry-After` that we remember. */
export const MAX_RETRY_AFTER_MS = 3_600_000;
export const IDLE_SOCKET_MS = 4_000;
export const MAX_IDLE_SOCKETS = 256;
