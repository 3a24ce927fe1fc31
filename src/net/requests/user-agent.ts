import { VERSION } from '../../common/process/version.js';

/** Names us, and the operator if a contact is given, in characters that a header can carry. */
export function userAgent(contact: string | undefined): string {
  const printable = contact?.replace(/[^\x20-\x7e]|[()\\]/g, '').trim();
  return `mcp-assay/${VERSION}${printable ? ` (+${printable})` : ''}`;
}
