import { z } from 'zod';
import { CAPABILITIES, EFFECTS } from '../classifier/types.js';

/** One line of a labelled set. README.md describes the fields. */
export const labelledToolSchema = z.object({
  server: z.string().min(1),
  tool: z.record(z.string(), z.unknown()),
  effect: z.enum(EFFECTS),
  capabilities: z.array(z.enum(CAPABILITIES)),
  unsure: z.array(z.enum(['effect', ...CAPABILITIES])).default([]),
  note: z.string().optional(),
});

export type LabelledTool = z.infer<typeof labelledToolSchema>;
