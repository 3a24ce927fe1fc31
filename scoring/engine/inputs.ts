import { baselineOf } from '../drift/baselines.js';
import type { ProbeId } from '../observation/probes.js';
import type { Source } from './sources.js';
import type { Subject } from './subject.js';

export interface Input<Value> {
  /** The engine reads the input only when all of these were observed. */
  readonly from: readonly Source[];
  /** Why our method has nothing to read, where the sources alone don't say. */
  readonly nothingToRead?: (subject: Subject) => string | undefined;
  readonly read: (subject: Subject) => Value;
}

function observed<Value>(value: Value | null | undefined): Value {
  if (value === undefined || value === null) throw new Error('an input was read that was not observed');
  return value;
}

function probe<Id extends ProbeId>(id: Id) {
  return { from: [id], read: (subject: Subject) => observed(subject.value(id)) };
}

/** Everything that a dimension can ask for. It is handed those that it names, and nothing else. */
export const INPUTS = {
  handshake: {
    from: ['handshake'],
    read: (subject) => ({
      url: subject.endpoint.url,
      declaredTransport: subject.endpoint.declaredTransport,
      ...observed(subject.value('handshake')),
    }),
  },
  timing: probe('timing'),
  tls: {
    ...probe('tls'),
    nothingToRead(subject) {
      const tls = subject.value('tls');
      return tls?.loopback && !tls.https ? 'plain HTTP on loopback crosses no network' : undefined;
    },
  },
  toolList: probe('tools'),
  tools: { from: ['tools'], read: (subject) => observed(subject.tools()) },
  prompts: probe('prompts'),
  resources: probe('resources'),
  resourceTemplates: probe('resourceTemplates'),
  /** `null` for a server that has no tools to call. */
  unknownTool: { from: ['unknownTool'], read: (subject) => subject.value('unknownTool') ?? null },
  unknownMethod: probe('unknownMethod'),
  malformedRequest: probe('malformedRequest'),
  foreignOrigin: probe('foreignOrigin'),
  unknownSession: probe('unknownSession'),
  traffic: probe('traffic'),
  challenge: { from: ['challenge'], read: (subject) => subject.value('challenge') ?? null },
  resourceMetadata: {
    from: ['resourceMetadata'],
    read: (subject) => subject.value('resourceMetadata') ?? null,
  },
  issuerMetadata: probe('issuerMetadata'),
  poisoned: { from: ['handshake', 'tools', 'prompts'], read: (subject) => subject.poisoned() },
  listing: { from: ['listing'], read: ({ server }) => observed(server.observation.listing) },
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
      baselineOf(server.observation, endpoint.url) ? undefined : 'no earlier run read its tools',
    read: ({ server, endpoint }) => server.changeLog.of(endpoint),
  },
} satisfies Record<string, Input<unknown>>;

export type InputId = keyof typeof INPUTS;
export type Inputs = { readonly [Id in InputId]: ReturnType<(typeof INPUTS)[Id]['read']> };
