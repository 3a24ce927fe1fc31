import { z } from 'zod';
import { reportSchema } from '../../../scoring/report.js';
import type { ServerSummary } from '../../store/queries/index.js';
import { quote, quotedSchema, quoteIfAny } from './quote.js';

export const MAX_NAME_LENGTH = 500;

export const verdictSchema = reportSchema
  .pick({
    status: true,
    score: true,
    ceiling: true,
    coverage: true,
    band: true,
    stale: true,
    observedAt: true,
  })
  .extend({ name: quotedSchema });

export const serverViewSchema = verdictSchema.extend({
  ...reportSchema.pick({ risk: true, capabilities: true }).shape,
  title: quotedSchema.optional(),
  description: quotedSchema.optional(),
  toolCount: z.number().nullable(),
  toolsComplete: z.boolean().describe('If false, some tools were not seen, and capabilities may lack some.'),
  delistedAt: z.string().nullable(),
});

export function serverView(server: ServerSummary): z.infer<typeof serverViewSchema> {
  return {
    ...server,
    name: quote(server.name),
    title: quoteIfAny(server.title),
    description: quoteIfAny(server.description),
  };
}
