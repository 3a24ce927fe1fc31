/** `connect(target, options?): Promise<McpClient>` rejects only with a `ConnectError`. */
export { connect } from './connect.js';
export { ConnectError } from './connect-error.js';
export * from './deviations.js';
/** `failureOf(outcome): ProbeFailure | undefined` is `undefined` only for a result that is an object. */
export { failureOf } from './outcome.js';
export type * from './types.js';
