/** From least to most serious. */
export const LEVELS = ['none', 'cosmetic', 'notable', 'breaking', 'escalation'] as const;
export type Level = (typeof LEVELS)[number];

export interface Change {
  subject: 'tool' | 'prompt' | 'instructions';
  /** The tool's or prompt's name; empty for the instructions. */
  tool: string;
  kind: string;
  level: Level;
  /** A JSON pointer into the definition; empty for the whole definition. */
  pointer: string;
  message: string;
  before?: unknown;
  after?: unknown;
}

export interface Diff {
  readonly level: Level;
  readonly changes: Change[];
}

export function isAtLeast(level: Level, floor: Level): boolean {
  return LEVELS.indexOf(level) >= LEVELS.indexOf(floor);
}

export function worstLevel(items: Iterable<{ readonly level: Level }>): Level {
  let worst: Level = 'none';
  for (const { level } of items) if (isAtLeast(level, worst)) worst = level;
  return worst;
}
