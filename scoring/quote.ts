const MAX_QUOTE_LENGTH = 200;
const MAX_NAME_LENGTH = 64;
const MAX_EXAMPLES = 5;

/** A stranger's text, cut to a length that a report can carry. */
export function clip(text: string, maxLength = MAX_QUOTE_LENGTH): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).toWellFormed()}…`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function shortName(name: string): string {
  return name === '' ? '(no name)' : clip(name, MAX_NAME_LENGTH);
}

/** The first few names in sorted order, so that the order of a server's list changes nothing. */
export function examplesOf(names: Iterable<string>): string[] {
  return [...new Set(names)].sort().slice(0, MAX_EXAMPLES).map(shortName);
}

/** `a, b, c, d, e and 3 more`. */
export function nameList(names: readonly string[]): string {
  const rest = new Set(names).size - MAX_EXAMPLES;
  return examplesOf(names).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
