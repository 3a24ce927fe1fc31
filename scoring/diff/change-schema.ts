import { z } from 'zod';
import { type Change, LEVELS } from './change.js';

export const changeSchema = z.object({
  subject: z.enum(['tool', 'prompt', 'instructions']),
  tool: z.string(),
  kind: z.string(),
  level: z.enum(LEVELS),
  pointer: z.string(),
  message: z.string(),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
}) satisfies z.ZodType<Change>;
