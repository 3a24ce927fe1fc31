/** Whether text fits a pattern in which `*` stands for any text. */
export function fitsWildcards(pattern: string, text: string): boolean {
  return fitsPieces(pattern.split('*'), text);
}

/** Whether text is these pieces in order, with any text between them. */
export function fitsPieces([first = '', ...pieces]: readonly string[], text: string): boolean {
  const last = pieces.pop();
  if (last === undefined) return first === text;
  if (!text.startsWith(first)) return false;
  let rest = text.slice(first.length);
  for (const piece of pieces) {
    if (!rest.includes(piece)) return false;
    rest = rest.slice(rest.indexOf(piece) + piece.length);
  }
  return rest.endsWith(last);
}
