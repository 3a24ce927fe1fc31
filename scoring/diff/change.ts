import { z } from 'zod';

/** From least to most serious. */
export const LEVELS = ['none', 'cosmetic', 'notable', 'breaking', 'escalation'] as const;
export type Level = (typeof LEVELS)[number];

export const changeSchema = z.object({
  subject: z.enum(['tool', 'prompt', 'instructions']),
  /** The tool's or prompt's name; empty for the instructions. */
  tool: z.string(),
  kind: z.string(),
  level: z.enum(LEVELS),
  /** Into the definition; empty for the whole of it. */
  pointer: z.string(),
  message: z.string(),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
});

export type Change = z.infer<typeof changeSchema>;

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
