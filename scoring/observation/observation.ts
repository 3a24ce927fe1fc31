import { z } from 'zod';
import { historySchema } from './history.js';
import { listingSchema } from './listing.js';
import { probesSchema } from './probes.js';

export const NOT_PROBED_REASONS = [
  'package_only',
  'no_endpoint',
  'templated_url',
  'private_address',
  'opted_out',
  'skipped',
] as const;
export type NotProbedReason = (typeof NOT_PROBED_REASONS)[number];

/** One remote of a listing, or the one URL or command given to `check`. */
export const endpointSchema = z.discriminatedUnion('probed', [
  z.object({
    probed: z.literal(true),
    /** `null` for a command. */
    url: z.string().nullable(),
    /** The transport that the listing names; `null` without a listing. */
    declaredTransport: z.string().nullable(),
    /** Other listings name this origin too, so its well-known card may be theirs. */
    sharedOrigin: z.boolean(),
    /** The user's own credentials went with the requests. Never so in a census. */
    authenticated: z.boolean(),
    probes: probesSchema,
  }),
  z.object({
    probed: z.literal(false),
    url: z.string(),
    declaredTransport: z.string().nullable(),
    reason: z.enum(NOT_PROBED_REASONS),
  }),
]);

/** Everything known of one server at one time. A report is a pure function of it. */
export const observationSchema = z.object({
  format: z.literal(1),
  name: z.string(),
  observedAt: z.iso.datetime(),
  listing: listingSchema.nullable(),
  /** Empty for a listing with no remote: `package_only` if it has a package, else `no_endpoint`. */
  endpoints: z.array(endpointSchema),
  /** `null` on a first run, and for `check`. */
  history: historySchema.nullable(),
});

export type Endpoint = z.infer<typeof endpointSchema>;
export type ProbedEndpoint = Extract<Endpoint, { probed: true }>;
export type Observation = z.infer<typeof observationSchema>;
