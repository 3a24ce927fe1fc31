import { isLocalHttp } from '../dimensions/secure-url.js';
import { baselineOf } from '../drift/baselines.js';
import { signsInNoUsers } from '../observation/oauth.js';
import type { PackageRecord } from '../observation/package.js';
import { PROBE_IDS, type ProbeId } from '../observation/probes.js';
import { decoyReadsOf } from '../packages/decoy-reads.js';
import type { Source } from './sources.js';
import type { SeenValue, Subject } from './subject.js';

export interface Input<Value> {
  /** The engine reads the input only when all of these were observed. */
  readonly from: readonly Source[];
  /** Why our method has nothing to read, where the sources alone don't say. */
  readonly nothingToRead?: (subject: Subject) => string | undefined;
  readonly read: (subject: Subject) => Value;
}

const BEFORE_ORIGIN_RULE = ['2024-11-05', '2025-03-26', '2025-06-18'];

/** Where the text that a model is shown comes from. */
const TEXT_SOURCES = ['handshake', 'tools', 'prompts', 'resources', 'resourceTemplates'] as const;

function observed<Value>(value: Value | null | undefined): Value {
  if (value === undefined || value === null) throw new Error('an input was read that was not observed');
  return value;
}

/** Each probe's value is an input under the probe's own name. */
const PROBE_INPUTS = Object.fromEntries(
  PROBE_IDS.map((id): [ProbeId, Input<unknown>] => [
    id,
    { from: [id], read: (subject) => subject.value(id) },
  ]),
) as { readonly [Id in ProbeId]: Input<SeenValue<Id>> };

/** A fact of an installed package that its format or registry may not give, which is then `null`. */
function packageInput<Value>(
  read: (record: PackageRecord) => Value | null | undefined,
  absent: string,
): Input<Value> {
  const valueIn = ({ endpoint }: Subject) => endpoint.package && read(endpoint.package);
  return {
    from: ['package'],
    nothingToRead: (subject) => (valueIn(subject) === null ? absent : undefined),
    read: (subject) => observed(valueIn(subject)),
  };
}

function unlessUnknown<Fact extends { state: string }>(fact: Fact | undefined): Fact | null | undefined {
  return fact?.state === 'unknown' ? null : fact;
}

/** Everything that a dimension can ask for. It is handed those that it names, and nothing else. */
export const INPUTS = {
  ...PROBE_INPUTS,
  handshake: {
    from: ['handshake'],
    read: (subject) => ({
      url: subject.endpoint.url,
      declaredTransport: subject.endpoint.declaredTransport,
      ...observed(subject.value('handshake')),
    }),
  },
  tls: {
    ...PROBE_INPUTS.tls,
    nothingToRead(subject) {
      const tls = subject.value('tls');
      return tls?.loopback && !tls.https ? 'plain HTTP on loopback crosses no network' : undefined;
    },
  },
  foreignOrigin: {
    ...PROBE_INPUTS.foreignOrigin,
    nothingToRead(subject) {
      const revision = subject.value('handshake')?.protocolVersion ?? '';
      return BEFORE_ORIGIN_RULE.includes(revision)
        ? `revision ${revision} does not say how to answer a foreign Origin`
        : undefined;
    },
  },
  foreignHost: {
    ...PROBE_INPUTS.foreignHost,
    nothingToRead({ endpoint }) {
      if (!isLocalHttp(endpoint.url)) return 'it is not plain HTTP on this machine';
      return endpoint.authenticated
        ? 'it was checked with credentials, which a web page does not have'
        : undefined;
    },
  },
  /** The issuer's metadata, for what only a user's sign-in needs. */
  userIssuer: {
    ...PROBE_INPUTS.issuerMetadata,
    nothingToRead: (subject) =>
      signsInNoUsers(subject.value('issuerMetadata')?.document?.body)
        ? 'its issuer serves only machine clients, and signs in no user'
        : undefined,
  },
  /** The addresses at which a client finds the endpoint. */
  addresses: {
    from: [],
    read: (subject) =>
      [subject.endpoint.url, subject.value('handshake')?.redirectedTo].flatMap((url) => url ?? []),
  },
  toolList: PROBE_INPUTS.tools,
  tools: { from: ['tools'], read: (subject) => observed(subject.tools()) },
  wording: { from: ['tools'], read: (subject) => observed(subject.wording()) },
  /** `null` for a server that has no tools to call. */
  unknownTool: { from: ['unknownTool'], read: (subject) => subject.value('unknownTool') ?? null },
  poisoned: { from: TEXT_SOURCES, read: (subject) => subject.poisoned() },
  unread: { from: TEXT_SOURCES, read: (subject) => subject.unread() },
  listing: { from: ['listing'], read: ({ server }) => observed(server.observation.listing) },
  remotesListing: {
    from: ['listing'],
    nothingToRead: ({ endpoint }) => (endpoint.kind === 'package' ? 'a package has no host' : undefined),
    read: ({ server }) => observed(server.observation.listing),
  },
  package: { from: ['package'], read: ({ endpoint }) => observed(endpoint.package) },
  packageFacts: { from: ['package'], read: ({ endpoint }) => observed(endpoint.package?.facts) },
  decoyReads: {
    from: ['package', 'handshake'],
    read: ({ server, endpoint }) => decoyReadsOf(server.observation, endpoint),
  },
  advisories: packageInput(({ advisories }) => advisories, 'not checked: no advisories were given for it'),
  claimedListings: packageInput(
    ({ facts }) => facts?.claimedListings,
    'its format has no place to name a listing',
  ),
  deprecation: packageInput(
    ({ facts }) => unlessUnknown(facts?.deprecation),
    'unknown: its registry has no such mark',
  ),
  attestation: packageInput(
    ({ facts }) => unlessUnknown(facts?.provenance),
    'unknown: no attestation was offered, or it could not be checked',
  ),
  // The tools tell a server's own card from another tenant's.
  card: { from: ['cards', 'tools'], read: (subject) => observed(subject.card()) },
  provenance: { from: ['listing', 'handshake', 'cards', 'tools'], read: (subject) => subject.provenance() },
  uptime: {
    from: ['history'],
    nothingToRead: ({ server }) =>
      server.observation.history?.uptime.runs === 0 ? 'no earlier run showed it up or down' : undefined,
    read: ({ server }) => observed(server.observation.history).uptime,
  },
  changes: {
    from: ['history', 'handshake', 'tools', 'prompts'],
    nothingToRead: ({ server, endpoint }) =>
      baselineOf(server.observation, endpoint) ? undefined : 'no earlier run read its tools',
    read: ({ server, endpoint }) => server.changeLog.of(endpoint),
  },
} satisfies Record<string, Input<unknown>>;

export type InputId = keyof typeof INPUTS;
export type Inputs = { readonly [Id in InputId]: ReturnType<(typeof INPUTS)[Id]['read']> };
