const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;

/** The words of a command line. Quotes group words and are removed; nothing else is special. */
export function splitWords(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

export function hasOpenQuote(line: string): boolean {
  return line.replace(WORD, '').trim() !== '';
}
