export const MASK = '…';

const VOLATILE = [
  /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?/g,
  /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi,
  // Trace and session ids: a long run of letters and digits, with two digits or more.
  /(?<![a-z0-9])(?=(?:[a-z]*\d){2})[a-z0-9]{10,}/gi,
  /(?<=\b(?:\d{1,3}(?:\.\d{1,3}){3}|localhost):)\d{5}\b/g,
];

/** Masks the times, ids and ports in a server's message, which differ from one night to the next. */
export function maskVolatile(text: string): string {
  return VOLATILE.reduce((masked, pattern) => masked.replace(pattern, MASK), text);
}
