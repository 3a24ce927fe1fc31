const HEADER_VALUE = /^[\t\x20-\x7E\x80-\xFF]*$/;
const CONNECTION_HEADERS = new Set([
  'connection',
  'content-length',
  'expect',
  'keep-alive',
  'transfer-encoding',
  'upgrade',
]);

/** Why a user's header can't be sent, as the rest of a sentence about it. It never quotes the value. */
export function headerProblem(name: string, value: string): string | undefined {
  if (CONNECTION_HEADERS.has(name.toLowerCase())) return 'is set by the connection itself';
  return HEADER_VALUE.test(value)
    ? undefined
    : 'holds a line break or another character that HTTP cannot carry';
}
