/** Whether JSON text gives a key twice in one object. Parsers differ on which of the two counts. */
export function repeatsKey(text: string, parsed: unknown): boolean {
  return keysWritten(text) !== keysHeld(parsed);
}

function keysWritten(text: string): number {
  let count = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (character === '\\') index++;
    else if (character === ':' && !inString) count++;
  }
  return count;
}

function keysHeld(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const children: unknown[] = Object.values(value);
  return children.reduce(
    (sum: number, child) => sum + keysHeld(child),
    Array.isArray(value) ? 0 : children.length,
  );
}
