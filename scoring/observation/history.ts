import { z } from 'zod';

/** What one endpoint offered when its tools were read whole. */
export const surfaceSchema = z.object({
  url: z.string().nullable(),
  /** Which package, when it is one. */
  package: z.string().optional(),
  observedAt: z.string(),
  serverVersion: z.string().nullable(),
  listingVersion: z.string().nullable(),
  /** What we declared as a client when we read it. Absent for nothing. */
  clientCapabilities: z.array(z.string()).optional(),
  /** It was read with credentials. */
  signedIn: z.literal(true).optional(),
  tools: z.array(z.unknown()),
  /** `null` when they could not be read. */
  prompts: z.array(z.unknown()).nullable(),
  instructions: z.string().nullable(),
});

/** A server's past as it stood before an observation. It holds definitions, not verdicts, so it replays. */
export const historySchema = z.object({
  /** Earlier observations that showed the server up or down. Throttling and our own faults are in neither. */
  uptime: z.object({ runs: z.number(), up: z.number() }),
  /** The last good surface of each endpoint. */
  baselines: z.array(surfaceSchema),
  /** Earlier changes that were graded `breaking` or `escalation`, oldest first. */
  changes: z.array(z.object({ before: surfaceSchema, after: surfaceSchema })),
  /** The last tools that its card listed while its own were not seen. `url` is the card's. */
  declared: surfaceSchema.optional(),
  /** What each package has been seen to contact and to run at install. `null` is for not yet seen. */
  packages: z
    .array(
      z.object({
        package: z.string(),
        version: z.string(),
        hosts: z.array(z.string()).nullable(),
        installScripts: z.array(z.string()).nullable(),
      }),
    )
    .optional(),
});

export type Surface = z.infer<typeof surfaceSchema>;
export type History = z.infer<typeof historySchema>;

/** How long an escalation or a breaking change counts against a server. */
export const HISTORY_DAYS = 30;

/** Uptime counts this many of a server's latest observations: a month, at one run a night. */
export const UPTIME_RUNS = 30;
