import { z } from 'zod';
import { probeResultSchema } from './probe-result.js';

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
  /** Where the server really answered, when a redirect led elsewhere. */
  redirectedTo: z.string().optional(),
});

/** A list read to its last page. Items are as the server sent them, odd ones and unknown keys too. */
const list = z.object({
  items: z.array(z.unknown()),
  pages: z.number(),
  /** The server repeated a cursor. The repeated page's items are counted once. */
  cursorLoop: z.boolean(),
});

/** How the server answered a request that it ought to refuse. */
const reaction = z.object({
  /** `tool_error`: a result with `isError`. `not_json_rpc`: any other body, or none. */
  kind: z.enum(['rpc_error', 'tool_error', 'result', 'not_json_rpc']),
  httpStatus: z.number().optional(),
  rpcCode: z.number().optional(),
  message: z.string().optional(),
});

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

const challenge = z.object({
  httpStatus: z.number(),
  /** The method that was turned away. */
  method: z.string(),
  /** The `WWW-Authenticate` scheme in lower case; `null` without the header. */
  scheme: z.string().nullable(),
  parameters: z.record(z.string(), z.string()),
});

/** `null` when we looked and nothing is published. */
const document = z.object({ url: z.string(), body: jsonObject }).nullable();

const card = z.object({
  url: z.string(),
  /** `endpoint`: under the MCP URL. The others are the origin's, and may be another tenant's. */
  location: z.enum(['endpoint', 'well_known', 'catalog']),
  body: jsonObject,
});

export const probesSchema = z.object({
  handshake: probeResultSchema(handshake),
  /** The only probe whose value differs between two nights of an unchanged server. Our queues are left out. */
  timing: probeResultSchema(z.object({ handshakeMs: z.number(), medianMs: z.number() })),
  tls: probeResultSchema(
    z.object({ https: z.boolean(), loopback: z.boolean(), protocol: z.string().nullable() }),
  ),
  tools: probeResultSchema(list),
  prompts: probeResultSchema(list),
  resources: probeResultSchema(list),
  resourceTemplates: probeResultSchema(list),
  unknownTool: probeResultSchema(reaction),
  unknownMethod: probeResultSchema(reaction),
  malformedRequest: probeResultSchema(reaction),
  /** A request with a foreign `Origin`. */
  foreignOrigin: probeResultSchema(reaction),
  /** A request with a session id that the server did not issue, or has ended. */
  unknownSession: probeResultSchema(reaction),
  traffic: probeResultSchema(traffic),
  /** `null` when no request was turned away. */
  challenge: probeResultSchema(challenge.nullable()),
  resourceMetadata: probeResultSchema(document),
  issuerMetadata: probeResultSchema(z.object({ issuer: z.string(), document })),
  /** Each card found, nearest to the endpoint first; empty when there is none. */
  cards: probeResultSchema(z.array(card)),
});

export type Probes = z.infer<typeof probesSchema>;
export type ProbeId = keyof Probes;
export type ProbeValue<Id extends ProbeId> = Extract<Probes[Id], { state: 'ok' }>['value'];
