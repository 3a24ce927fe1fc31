import { z } from 'zod';
import { CAPABILITIES, EFFECTS, RISKS } from '../classifier/types.js';
import { LEVELS } from './diff/change.js';
import { changeSchema } from './diff/change-schema.js';
import { carriedSchema } from './observation/carried.js';
import { listingSchema } from './observation/listing.js';
import { additionSchema, behaviourSchema, packageRecordSchema } from './observation/package.js';
import { BANDS, DIMENSION_STATES, SEVERITIES, STATUSES } from './report-terms.js';

export * from './report-terms.js';

const evidenceSchema = z.object({
  label: z.string(),
  rule: z.string(),
  pointer: z.string(),
  text: z.string(),
});

export const classificationSchema = z.object({
  name: z.string(),
  effect: z.enum(EFFECTS),
  capabilities: z.array(z.enum(CAPABILITIES)),
  risk: z.enum(RISKS),
  poisoned: z.boolean(),
  flags: z.array(z.string()),
  evidence: z.array(evidenceSchema),
});

export const dimensionResultSchema = z.object({
  id: z.string(),
  state: z.enum(DIMENSION_STATES),
  points: z.number().nullable(),
  outcome: z.string().optional(),
  /** Why it was not judged. */
  reason: z.string().optional(),
  evidence: z.unknown().optional(),
});

/** Tools that need the same change. */
const fixSubjectSchema = z.object({
  /** What to write, where that is more exact than the fix itself. */
  advice: z.string().optional(),
  tools: z.array(z.object({ name: z.string(), parameters: z.array(z.string()).optional() })),
  /** How many further names did not fit. */
  omitted: z.number().optional(),
});

export const findingSchema = z.object({
  code: z.string(),
  severity: z.enum(SEVERITIES),
  message: z.string(),
  remediation: z.string(),
});

/** An operator's correction of one label of one tool. It lapses when the tool's digest changes. */
export const labelOverrideSchema = z.object({
  server: z.string().min(1),
  toolDigest: z.string().min(1),
  /** An effect, a capability or `poisoned`. */
  label: z.enum([...EFFECTS, ...CAPABILITIES, 'poisoned']),
  /** Whether the label holds. An effect that does not hold becomes `unknown`. */
  value: z.boolean(),
  reason: z.string().min(1),
});

export const cardComparisonSchema = z.object({
  status: z.enum(['ok', 'warning', 'error', 'missing']),
  url: z.string().optional(),
  /** Why nothing was compared. */
  reason: z.string().optional(),
  /** What the status rests on. */
  compared: z.enum(['names', 'schemas']).optional(),
  /** Set when one naming convention against another explains differences. */
  namingConvention: z.object({ card: z.string(), live: z.string() }).optional(),
  differences: z.array(
    z.object({
      tool: z.string(),
      kind: z.string(),
      severity: z.enum(['error', 'warning']),
      parameter: z.string().optional(),
      card: z.unknown().optional(),
      live: z.unknown().optional(),
    }),
  ),
});

export const provenanceSchema = z.object({
  status: z.enum(['ok', 'warning', 'missing']),
  comparedFields: z.array(z.string()),
  disagreements: z.array(
    z.object({
      field: z.string(),
      listing: z.string().optional(),
      card: z.string().optional(),
      handshake: z.string().optional(),
    }),
  ),
});

const driftSchema = z.discriminatedUnion('state', [
  z.object({ state: z.literal('not_assessed'), reason: z.string() }),
  z.object({
    state: z.literal('assessed'),
    /** When the baseline was observed. */
    since: z.string(),
    level: z.enum(LEVELS),
    changes: z.array(changeSchema),
  }),
]);

/** What one endpoint earned by itself. Reports of method 1.0.0 lack the optional keys. */
const endpointSummary = {
  transport: z.string().nullable(),
  status: z.enum(STATUSES),
  reason: z.string().optional(),
  score: z.number().nullable(),
  toolCount: z.number().nullable(),
  band: z.enum(BANDS).nullable().optional(),
  risk: z.enum(RISKS).optional(),
  /** `null` when its tools were not seen. */
  capabilities: z.array(z.enum(CAPABILITIES)).nullable().optional(),
};

export const packageReportSchema = packageRecordSchema.omit({ behaviour: true, fault: true }).extend({
  ...endpointSummary,
  ...behaviourSchema.shape,
  /** What it needed to start, beyond what its listing says. */
  needed: z.array(additionSchema),
  /** The package's entry for server.json with those additions, when a listing lacks some. */
  correctedListing: z.record(z.string(), z.unknown()).optional(),
});

const declaredSchema = z.object({
  /** The card's address. */
  url: z.string(),
  tools: z.array(classificationSchema),
  /** How many further tools it lists, past our limit. */
  omitted: z.number().optional(),
  capabilities: z.array(z.enum(CAPABILITIES)),
  risk: z.enum(RISKS),
});

export const reportSchema = z.object({
  name: z.string(),
  url: z.string().nullable(),
  status: z.enum(STATUSES),
  reason: z.string().optional(),
  observedAt: z.string(),
  /** The scored remote's results that come from an earlier night, as the server has not changed since. */
  carried: carriedSchema.optional(),
  method: z.string(),
  score: z.number().nullable(),
  ceiling: z.number().nullable(),
  /** The judged share of the weight, from 0 to 1. */
  coverage: z.number().nullable(),
  band: z.enum(BANDS).nullable(),
  /** The published caps that hold the score down. */
  caps: z.array(z.object({ id: z.string(), limit: z.number() })),
  /** A later attempt told us nothing, so this is an earlier result. */
  stale: z.boolean(),
  lastAttempt: z.object({ at: z.string(), cause: z.string() }).optional(),
  /** Set on a stored report while no registry that we read lists the server. */
  delistedAt: z.string().optional(),
  risk: z.enum(RISKS),
  /** Over every remote and package that was looked at; `null` when no tool list was seen. */
  capabilities: z.array(z.enum(CAPABILITIES)).nullable(),
  exposure: z
    .object({
      privateData: z.array(z.string()),
      untrustedContent: z.array(z.string()),
      wayOut: z.array(z.string()),
      combined: z.boolean(),
    })
    .nullable(),
  listing: listingSchema.nullable(),
  /** What the scored endpoint said of itself. */
  server: z
    .object({
      name: z.string().nullable(),
      version: z.string().nullable(),
      protocolVersion: z.string(),
      transport: z.string(),
    })
    .nullable(),
  /** `true`: a remote let us in with credentials. `false`: those that we sent were refused. */
  signedIn: z.boolean().optional(),
  /** Where `tools` were seen. */
  basis: z.enum(['remote', 'package', 'command']).nullable().optional(),
  remotes: z.array(z.object({ url: z.string().nullable(), ...endpointSummary })),
  /** The best of `packages`. */
  package: packageReportSchema.optional(),
  /** Each package of the listing, when they were looked at. */
  packages: z.array(packageReportSchema).optional(),
  categories: z.array(z.object({ id: z.string(), score: z.number().nullable() })),
  dimensions: z.array(dimensionResultSchema),
  /** Most score to gain first. */
  fixes: z.array(
    z.object({
      dimension: z.string(),
      gain: z.number(),
      fix: z.string(),
      subjects: z.array(fixSubjectSchema).optional(),
    }),
  ),
  tools: z.array(classificationSchema).nullable(),
  declared: declaredSchema
    .optional()
    .describe(
      "Declared, not observed: the tools on the server's own card, when we did not see its tools. It earns no score, passes no filter and does not set `risk`.",
    ),
  overrides: z.array(labelOverrideSchema.extend({ tool: z.string() })),
  card: cardComparisonSchema,
  provenance: provenanceSchema,
  drift: driftSchema,
  findings: z.array(findingSchema),
});

export type DimensionResult = z.infer<typeof dimensionResultSchema>;
export type FixSubject = z.infer<typeof fixSubjectSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type LabelOverride = z.infer<typeof labelOverrideSchema>;
export type CardComparison = z.infer<typeof cardComparisonSchema>;
export type Provenance = z.infer<typeof provenanceSchema>;
export type PackageReport = z.infer<typeof packageReportSchema>;
export type Declared = z.infer<typeof declaredSchema>;
export type Report = z.infer<typeof reportSchema>;
