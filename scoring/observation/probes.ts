import { z } from 'zod';
import { NOT_APPLICABLE, NOT_ATTEMPTED, type ProbeResult, probeResultSchema } from './probe-result.js';

const jsonObject = z.record(z.string(), z.unknown());

export const TRANSPORTS = ['streamable-http', 'sse', 'stdio'] as const;
export type TransportKind = (typeof TRANSPORTS)[number];

const handshake = z.object({
  /** `modern`: `server/discover`. `legacy`: `initialize`. */
  era: z.enum(['modern', 'legacy']),
  transport: z.enum(TRANSPORTS),
  protocolVersion: z.string(),
  supportedVersions: z.array(z.string()).optional(),
  serverInfo: jsonObject.nullable(),
  capabilities: jsonObject,
  instructions: z.string().optional(),
  sessionIssued: z.boolean(),
  /** What we declared as a client. Absent where an earlier release, which declared nothing, made the handshake. */
  clientCapabilities: z.array(z.string()).optional(),
  /** Where the server really answered, when a redirect led elsewhere. */
  redirectedTo: z.string().optional(),
});

/** A list read to its last page. Items are as the server sent them, odd ones and unknown keys too. */
const list = z.object({
  items: z.array(z.unknown()),
  pages: z.number(),
  /** The server repeated a cursor. The repeated page's items are counted once. */
  cursorLoop: z.boolean(),
  /** The paging and caching fields of the first page on which they break their schema. */
  oddPage: jsonObject.optional(),
});

const toolList = list.extend({
  /** What a client without capabilities is shown, read only to compare with a list that was read that way. */
  plainItems: z.array(z.unknown()).optional(),
});

/** How the server answered a request that it ought to refuse. */
const reaction = z.object({
  /** `tool_error`: a result with `isError`. `not_json_rpc`: any other body, or none. */
  kind: z.enum(['rpc_error', 'tool_error', 'result', 'not_json_rpc']),
  httpStatus: z.number().optional(),
  rpcCode: z.number().optional(),
  message: z.string().optional(),
});

/** `afterwards` is the answer to a request in the session; `null` when the server did not agree to end it. */
const endedSession = z.object({ afterwards: reaction.nullable() });

const deviation = z.object({ code: z.string(), method: z.string(), detail: z.string() });

/** What went by on the wire during the ordinary requests. Each deviation is kept once a code. */
const traffic = z.object({
  transportDeviations: z.array(deviation),
  envelopeDeviations: z.array(deviation),
  /** The server's own requests, and its asks by `input_required` or by the errors -32021 and -32042. */
  serverRequests: z.array(
    z.object({
      method: z.string(),
      via: z.enum(['request', 'input_required', 'error']),
      /** The method of ours that it was serving; `null` on an idle stream. */
      during: z.string().nullable(),
      params: z.unknown(),
    }),
  ),
});

/** `null` when no request was turned away. */
const challenge = z
  .object({
    httpStatus: z.number(),
    /** The method that was turned away. */
    method: z.string(),
    /** The `WWW-Authenticate` scheme in lower case; `null` without the header. */
    scheme: z.string().nullable(),
    parameters: z.record(z.string(), z.string()),
  })
  .nullable();

/** `null` when we looked and nothing is published. */
const document = z.object({ url: z.string(), body: jsonObject }).nullable();

/** Cards are listed nearest to the endpoint first. */
const card = z.object({
  url: z.string(),
  /** `endpoint`: under the MCP URL. The others are the origin's, and may be another tenant's. */
  location: z.enum(['endpoint', 'well_known', 'catalog']),
  /** A nearer place could not be read, so a better card may exist. */
  afterFailure: z.literal(true).optional(),
  body: jsonObject,
});

/** The only value that differs between two nights of an unchanged server. Time in our own queues is left out. */
const timing = z.object({ handshakeMs: z.number(), medianMs: z.number() });

const tls = z.object({ https: z.boolean(), loopback: z.boolean(), protocol: z.string().nullable() });

const issuerMetadata = z.object({ issuer: z.string(), document });

interface ProbeTraits<Since> {
  /** The first observation format that has the probe. The dimensions that read it are excluded in older ones. */
  readonly since?: Since;
  readonly httpOnly?: boolean;
  /** Its result counts for a server that asks for credentials before the handshake. */
  readonly beforeSignIn?: boolean;
}

const OVER_HTTP = { httpOnly: true };
const NEWER_OVER_HTTP = { httpOnly: true, since: 2 } as const;
const PUBLIC_OVER_HTTP = { httpOnly: true, beforeSignIn: true };

function probe<Value extends z.ZodType, const Since extends number = 1>(
  title: string,
  value: Value,
  { since = 1 as Since, httpOnly = false, beforeSignIn = false }: ProbeTraits<Since> = {},
) {
  return { title, value, since, httpOnly, beforeSignIn };
}

/** Every probe, with the words that reports use for it and the shape of its value. */
export const PROBES = {
  handshake: probe('the handshake', handshake),
  timing: probe('the timing of replies', timing, { beforeSignIn: true }),
  tls: probe('the TLS connection', tls, PUBLIC_OVER_HTTP),
  tools: probe('the tool list', toolList),
  prompts: probe('the prompt list', list),
  resources: probe('the resource list', list),
  resourceTemplates: probe('the list of resource templates', list),
  unknownTool: probe('the call of a tool that does not exist', reaction),
  unknownMethod: probe('the request for an unknown method', reaction),
  malformedRequest: probe('the malformed request', reaction),
  foreignOrigin: probe('the request with a foreign Origin', reaction, OVER_HTTP),
  unknownSession: probe('the request with an unknown session id', reaction, OVER_HTTP),
  missingMeta: probe('the request without _meta', reaction, NEWER_OVER_HTTP),
  unsupportedVersion: probe('the request with an unsupported version', reaction, NEWER_OVER_HTTP),
  headerMismatch: probe('the request with a header unlike its body', reaction, NEWER_OVER_HTTP),
  foreignHost: probe('the request with a foreign Host', reaction, NEWER_OVER_HTTP),
  endedSession: probe('the request in an ended session', endedSession, NEWER_OVER_HTTP),
  missingResource: probe('the read of a resource that does not exist', reaction, { since: 2 }),
  traffic: probe('the record of ordinary requests', traffic),
  challenge: probe('the authentication challenge', challenge, PUBLIC_OVER_HTTP),
  resourceMetadata: probe('the protected resource metadata', document, PUBLIC_OVER_HTTP),
  issuerMetadata: probe("the authorization server's metadata", issuerMetadata, PUBLIC_OVER_HTTP),
  cards: probe('the search for a server card', z.array(card), PUBLIC_OVER_HTTP),
};

export type ProbeId = keyof typeof PROBES;
export type ProbeValue<Id extends ProbeId> = z.infer<(typeof PROBES)[Id]['value']>;
export type Probes = { [Id in ProbeId]: ProbeResult<ProbeValue<Id>> };

export const PROBE_IDS = Object.keys(PROBES) as ProbeId[];

type InEveryFormat = { [Id in ProbeId]: (typeof PROBES)[Id]['since'] extends 1 ? Id : never }[ProbeId];

/** As any format records them: a probe that came after the first format may be absent. */
export const probesSchema = z.object(
  Object.fromEntries(
    PROBE_IDS.map((id) => {
      const result = probeResultSchema(PROBES[id].value);
      return [id, PROBES[id].since > 1 ? result.optional() : result];
    }),
  ),
) as unknown as z.ZodType<Pick<Probes, InEveryFormat> & Partial<Probes>>;

/** Every probe before any is run. */
export function unattemptedProbes(overHttp: boolean): Probes {
  const results = PROBE_IDS.map((id) => [
    id,
    PROBES[id].httpOnly && !overHttp ? NOT_APPLICABLE : NOT_ATTEMPTED,
  ]);
  return Object.fromEntries(results) as Probes;
}
