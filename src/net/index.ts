export { isLoopbackHost, isPublicAddress } from './address-guard.js';
export { hostKey } from './host-key.js';
export { createHttp } from './http.js';
export * from './limits.js';
export { failed, failureOfError, NetError, netError } from './net-error.js';
export { createPacer } from './pacer.js';
export { parseCappedJson } from './parse-capped-json.js';
export { parseRetryAfter } from './retry-after.js';
export type * from './types.js';
