/** Breaches of a transport's rules that the client records, each with its meaning. */
export const TRANSPORT_DEVIATIONS = {
  result_under_error_status: 'A valid result came under an HTTP status that is not 2xx.',
  wrong_content_type: 'A reply was not labelled as the JSON or event stream that it was.',
  notification_not_accepted: 'A notification was answered with an error.',
  notification_not_202: 'A notification was accepted with another status than 202, or with a body.',
  invalid_session_id: 'The session id holds characters other than visible ASCII.',
  session_in_stateless_revision: 'A session id was issued under a revision that has no sessions.',
  session_lost: 'The server forgot a session that it had issued, and the handshake had to be repeated.',
  invalid_event_data: 'An event stream carried data that is not a JSON-RPC message.',
  foreign_endpoint: 'The HTTP+SSE endpoint event names another origin.',
  stdout_noise: 'The process wrote something other than JSON-RPC messages to standard output.',
} as const;

/** Breaches of JSON-RPC, or of the fields that every MCP result needs, each with its meaning. */
export const ENVELOPE_DEVIATIONS = {
  missing_jsonrpc: 'A reply lacks "jsonrpc": "2.0".',
  wrong_id: 'A reply does not repeat the id of its request exactly.',
  result_and_error: 'A reply has both a result and an error.',
  missing_result: 'A reply has neither a result nor an error.',
  result_not_object: 'A result is not an object.',
  malformed_error: 'An error lacks an integer code or a message.',
  unrequested_batch: 'A single request was answered with an array.',
  incomplete_handshake: 'The handshake result lacks a field that its revision requires.',
  invalid_result_type: 'A result has a resultType that its method does not allow.',
  missing_cache_fields: 'A stateless discover or list result lacks a valid ttlMs or cacheScope.',
  invalid_cursor: 'A nextCursor is not a string.',
  empty_cursor_refused: 'A list ends with an empty nextCursor, and the server refuses that cursor.',
  version_not_negotiated: 'The server refused a revision in initialize, where it must offer one of its own.',
} as const;

export type TransportDeviation = keyof typeof TRANSPORT_DEVIATIONS;
export type EnvelopeDeviation = keyof typeof ENVELOPE_DEVIATIONS;
