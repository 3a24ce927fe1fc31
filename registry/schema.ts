import { z } from 'zod';
import { BANDS, DIMENSION_STATES, SEVERITIES, STATUSES } from '../scoring/report.js';

const text = z.string().min(1);

const common = {
  id: z.string().regex(/^[a-z][a-z_]*$/),
  title: text,
  checks: text,
  reads: z.array(text).min(1).describe('Probes, `listing`, `history` and `package`.'),
  weight: z.number().positive(),
  zeroPointReason: text,
};

const dimensionSchema = z.strictObject({
  ...common,
  kind: z.literal('dimension'),
  category: text,
  claim: z.strictObject({ id: text, means: text, reads: z.array(text) }),
  basis: text,
  blindSpot: text.optional(),
  seenBy: text.optional().describe('What would count as seeing behaviour that an observation may not show.'),
  zeroPoint: z.number().describe('The most points that a dead server can earn.'),
  outcomes: z
    .array(z.strictObject({ code: text, points: z.number(), means: text, fix: text.optional() }))
    .min(2),
});

const categorySchema = z.strictObject({
  ...common,
  kind: z.literal('category'),
  dimensions: z.array(text).min(1),
  zeroPoint: z.number().describe('The highest sub-score that a dead server can have.'),
});

export const componentsSchema = z
  .strictObject({
    $schema: text,
    method: text,
    fingerprint: text.nullable().describe('The digest of the rules, weights and classifier of this method.'),
    versions: z.array(z.strictObject({ version: text, released: z.boolean(), release: text, summary: text })),
    formula: z.strictObject({
      score: text,
      ceiling: text,
      coverage: text,
      maxPoints: z.number(),
      maxScore: z.number(),
      maxDeadScore: z.number(),
      historyDays: z.number(),
    }),
    states: z.array(z.strictObject({ id: z.enum(DIMENSION_STATES), means: text })),
    statuses: z.array(z.strictObject({ id: z.enum(STATUSES), scored: z.boolean() })),
    bands: z.array(z.strictObject({ id: z.enum(BANDS), from: z.number() })),
    caps: z.array(z.strictObject({ id: text, limit: z.number(), means: text })),
    probes: z.array(z.strictObject({ id: text, title: text })),
    components: z.array(z.discriminatedUnion('kind', [dimensionSchema, categorySchema])),
    findings: z.array(
      z.strictObject({ code: text, severity: z.enum(SEVERITIES), means: text, remediation: text }),
    ),
  })
  .meta({ title: 'The component registry of mcp-assay' });

export type Components = z.infer<typeof componentsSchema>;
export type Component = Components['components'][number];
export type DimensionComponent = z.infer<typeof dimensionSchema>;
export type CategoryComponent = z.infer<typeof categorySchema>;

export function componentsJsonSchema(): object {
  return z.toJSONSchema(componentsSchema);
}
