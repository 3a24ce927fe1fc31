export interface AuthChallenge {
  /** In lower case, as are the names of the parameters. */
  readonly scheme: string;
  readonly parameters: Record<string, string>;
}

const MAX_HEADER_LENGTH = 8_192;
const MAX_PARAMETERS = 32;
// A word, then perhaps `=` and a value. Unquoted values may hold URLs, which real servers send.
const PART = /([\w!#$%&'*+.^`|~/-]+)(?:[ \t]*(=+)[ \t]*(?:"((?:[^"\\]|\\.)*)"?|([^\s,]*)))?/gs;

/** The challenges of a `WWW-Authenticate` header (RFC 9110, section 11.6.1), read leniently. */
export function parseWwwAuthenticate(header: string): AuthChallenge[] {
  const challenges: { scheme: string; parameters: Map<string, string> }[] = [];
  for (const [, word = '', equals, quoted, bare] of header.slice(0, MAX_HEADER_LENGTH).matchAll(PART)) {
    const name = word.toLowerCase();
    const value = quoted?.replace(/\\(.)/gs, '$1') ?? (bare || undefined);
    const parameters = challenges.at(-1)?.parameters;
    if (equals === undefined) challenges.push({ scheme: name, parameters: new Map() });
    else if (parameters && value !== undefined && !parameters.has(name) && parameters.size < MAX_PARAMETERS) {
      parameters.set(name, value);
    }
  }
  return challenges.map(({ scheme, parameters }) => ({ scheme, parameters: Object.fromEntries(parameters) }));
}
