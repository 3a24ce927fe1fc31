export interface NameCollisions {
  /** Names that more than one item has. */
  readonly exact: string[];
  /** Groups of names that differ only in case, separators or Unicode form. */
  readonly near: string[][];
}

export function nameCollisions(names: readonly string[]): NameCollisions {
  const exact = new Set<string>();
  const byLetters = new Map<string, Set<string>>();
  for (const name of names) {
    if (name === '') continue;
    const key = lettersOf(name) || name;
    const spellings = byLetters.get(key) ?? new Set();
    if (spellings.has(name)) exact.add(name);
    byLetters.set(key, spellings.add(name));
  }
  const near = [...byLetters.values()].filter((group) => group.size > 1).map((group) => [...group].sort());
  return { exact: [...exact], near };
}

function lettersOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '');
}
