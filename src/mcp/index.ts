export { demandsCredentials } from './challenge.js';
export { connect, reconnectorOf } from './connect.js';
export { ConnectError } from './connect-error.js';
export * from './deviations.js';
export { hasError, isCall, isId, jsonTextOf, keepSource, parseMessages } from './json-rpc.js';
export * from './limits.js';
export { paramHeaders, routingHeaders } from './mcp-headers.js';
export { outcomeOf } from './outcome.js';
export {
  isVersionToken,
  MODERN_VERSION,
  modernVersionOf,
  RPC_CODES,
  VERSION_KEY,
  withModernMeta,
} from './protocol.js';
export { readList } from './read-list.js';
export { excerpt, readReply } from './read-reply.js';
export { isDisconnect, isSessionLost, Reconnector } from './reconnect.js';
export { retry, withSecondTry } from './retry.js';

export { EventDecoder } from './transports/event-decoder.js';
export { HttpSseTransport } from './transports/http-sse.js';
export { LineSplitter } from './transports/line-splitter.js';
export { EVENT_STREAM, isSuccess, mediaTypeOf, readBody } from './transports/read-body.js';
export { StdioTransport } from './transports/stdio.js';
export { StreamableHttpTransport } from './transports/streamable-http.js';
export type * from './transports/transport.js';
export { whenDrained } from './transports/when-drained.js';
export type * from './types.js';
export { parseWwwAuthenticate } from './www-authenticate.js';
