import { z } from 'zod';
import { carriedSchema } from './carried.js';
import { historySchema } from './history.js';
import { listingSchema } from './listing.js';
import { packageRecordSchema } from './package.js';
import { type Probes, probesSchema, unattemptedProbes } from './probes.js';

export const NOT_PROBED_REASONS = [
  'package_only',
  'no_endpoint',
  'templated_url',
  'private_address',
  'opted_out',
  'skipped',
  'package_not_started',
] as const;
export type NotProbedReason = (typeof NOT_PROBED_REASONS)[number];

/** The format that is written today. Format 2 added an endpoint's `kind`, and packages. */
export const OBSERVATION_FORMAT = 2;

const ENDPOINT_KINDS = ['remote', 'command', 'package'] as const;
export type EndpointKind = (typeof ENDPOINT_KINDS)[number];

const endpointFields = {
  kind: z.enum(ENDPOINT_KINDS).optional(),
  /** The transport that the listing names; `null` without a listing. */
  declaredTransport: z.string().nullable(),
};

/** One remote or package of a listing, or the one URL, command or package given to `check`. */
const endpointSchema = z.discriminatedUnion('probed', [
  z.object({
    probed: z.literal(true),
    ...endpointFields,
    /** Only a remote has one. */
    url: z.string().nullable(),
    /** Other listings name this origin too, so its well-known card may be theirs. */
    sharedOrigin: z.boolean(),
    /** The user's own credentials went with the requests. */
    authenticated: z.boolean(),
    /** For a package that did not start, none was attempted. */
    probes: probesSchema,
    /** The results in `probes` that come from an earlier night. */
    carried: carriedSchema.optional(),
    /** Only a package has one. */
    package: packageRecordSchema.optional(),
  }),
  z.object({
    probed: z.literal(false),
    ...endpointFields,
    url: z.string(),
    reason: z.enum(NOT_PROBED_REASONS),
  }),
]);

/** Everything known of one server at one time, in any released format. A report is a pure function of it. */
export const observationSchema = z.object({
  /** The format that it was recorded in. Upgrading keeps it, because it says which probes existed then. */
  format: z.union([z.literal(1), z.literal(OBSERVATION_FORMAT)]),
  name: z.string(),
  observedAt: z.iso.datetime(),
  listing: listingSchema.nullable(),
  /** Empty when a listing has no remote and its packages were not asked for: `package_only` if it has a package, else `no_endpoint`. */
  endpoints: z.array(endpointSchema),
  /** `null` on a first run, and for `check`. */
  history: historySchema.nullable(),
});

/** As it was stored or handed to us: it may lack what later formats added. */
export type RecordedObservation = z.infer<typeof observationSchema>;
export type RecordedEndpoint = z.infer<typeof endpointSchema>;
export type RecordedProbedEndpoint = Extract<RecordedEndpoint, { probed: true }>;

export type ProbedEndpoint = RecordedProbedEndpoint & { kind: EndpointKind; probes: Probes };
export type Endpoint =
  ProbedEndpoint | (Extract<RecordedEndpoint, { probed: false }> & { kind: EndpointKind });
export type Observation = Omit<RecordedObservation, 'endpoints'> & { endpoints: Endpoint[] };

/** Gives an observation of any released format today's shape. Call it wherever one is read. */
export function upgradeObservation(recorded: RecordedObservation): Observation {
  return { ...recorded, endpoints: recorded.endpoints.map(upgradeEndpoint) };
}

function upgradeEndpoint(endpoint: RecordedEndpoint): Endpoint {
  // Format 1 marked a command by having no URL.
  const kind = endpoint.kind ?? (endpoint.url === null ? 'command' : 'remote');
  if (!endpoint.probed) return { ...endpoint, kind };
  return { ...endpoint, kind, probes: { ...unattemptedProbes(kind === 'remote'), ...endpoint.probes } };
}
