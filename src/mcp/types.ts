import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { JsonObject } from '../../json/values.js';
import type { ProbeFailure } from '../../scoring/observation/probe-result.js';
import type { ProbeValue } from '../../scoring/observation/probes.js';
import type { Credentials, Environment, Http } from '../net/index.js';

export interface HttpTarget {
  readonly kind: 'http';
  readonly url: string;
  /** What to try first: `sse`, or anything else for Streamable HTTP. */
  readonly transport?: string | null;
  readonly credentials?: Credentials;
}

export interface StdioTarget {
  readonly kind: 'stdio';
  readonly command: string;
  readonly args: readonly string[];
  /** Added to a minimal environment. Nothing else of ours reaches the process. */
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

export type Target = HttpTarget | StdioTarget;

/** Starts a command's process as the leader of a new process group, so that its children can be ended with it. */
export type CommandStarter = (target: StdioTarget) => ChildProcessWithoutNullStreams;

export type Handshake = ProbeValue<'handshake'>;
export type Era = Handshake['era'];
export type Traffic = ProbeValue<'traffic'>;
export type Challenge = NonNullable<ProbeValue<'challenge'>>;
export type ListKind = 'tools' | 'prompts' | 'resources' | 'resourceTemplates';
export type ListResult = { readonly state: 'ok'; readonly value: ProbeValue<'tools'> } | ProbeFailure;

export interface ConnectOptions {
  /** Without it the client makes its own, unpaced and allowed the target's origin, and closes it. */
  readonly http?: Http;
  /** For each request. Default 10,000, and 60,000 for a command's first answer. */
  readonly timeoutMs?: number;
  /** For a command's first answer, in place of `timeoutMs`. */
  readonly startTimeoutMs?: number;
  readonly signal?: AbortSignal;
  /** Holds the proxy variables, and the few that a command inherits. Default `process.env`. */
  readonly env?: Environment;
  /** By default a command is started directly on this machine. */
  readonly startCommand?: CommandStarter;
  /** Speak only this era. By default the modern one is tried first. */
  readonly era?: Era;
  /** Declare no capabilities. By default sampling, elicitation and roots are declared, and each use is refused. */
  readonly plainClient?: boolean;
  readonly onNotification?: (notification: JsonObject) => void;
}

export interface RequestOptions {
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
  /** Set over the client's own HTTP headers, in any letter case. `null` removes one. */
  readonly headers?: Readonly<Record<string, string | null>>;
  /**
   * The request is one that a server ought to refuse. Its answer adds no deviation, latency or challenge
   * to the record. Implied by `sendRaw`.
   */
  readonly provoking?: boolean;
}

export interface CallOptions extends RequestOptions {
  /** The tool's input schema, for `Mcp-Param-*` headers. Default: the one last listed under that name. */
  readonly inputSchema?: unknown;
  /** Limit the size of each message on the answer's stream, and not that of the whole stream. */
  readonly longStream?: boolean;
}

export interface RpcError {
  /** `undefined` when the server sent no number. */
  readonly code: number | undefined;
  readonly message: string;
  readonly data?: unknown;
}

export type ServerAnswer =
  /** `result` is as it came, and may be `null`. */
  | { readonly kind: 'result'; readonly result: unknown }
  | { readonly kind: 'rpc_error'; readonly error: RpcError }
  /** A reply with neither `result` nor `error`. */
  | { readonly kind: 'missing_result' }
  /** Any other body, or none. `text` is its beginning. */
  | { readonly kind: 'not_json_rpc'; readonly text: string }
  /** No answer, or still 429 after backing off. */
  | { readonly kind: 'failed'; readonly failure: ProbeFailure };

export type RequestOutcome = ServerAnswer & {
  readonly method: string;
  /** Absent on stdio, and when nothing came back. */
  readonly httpStatus?: number;
  /** Present when the answer asks for credentials or payment, under whatever status. */
  readonly challenge?: Challenge;
  /** Without the time in our own queues, or backing off. */
  readonly elapsedMs: number;
};

/** A connection after its handshake. No method rejects: an interruption is a failure of ours. */
export interface McpClient {
  readonly handshake: Handshake;
  /** The time that the successful `server/discover` or `initialize` took. */
  readonly handshakeMs: number;
  /** Such as `TLSv1.3`; `null` without TLS. */
  readonly tlsProtocol: string | null;
  /** The times of the first ordinary requests that were answered, the handshake first. */
  latencies(): readonly number[];
  /** The first challenge to an ordinary request. */
  challenge(): Challenge | null;
  traffic(): Traffic;
  /**
   * Reads a list to its last page. A list that broke off or passed a cap is a failure, never a part.
   * An empty tool list that is declared to change is asked for again, for up to two seconds.
   */
  list(kind: ListKind, options?: RequestOptions): Promise<ListResult>;
  request(method: string, params?: JsonObject, options?: RequestOptions): Promise<RequestOutcome>;
  /** Never sent twice, not even after a 429. `args` goes as given; `undefined` leaves the key out. */
  callTool(name: string, args: unknown, options?: CallOptions): Promise<RequestOutcome>;
  /** A well-formed request with a fresh id, to be altered and given to `sendRaw`. */
  envelope(method: string, params?: JsonObject): JsonObject;
  /** Sends a message or any text as it is, once. The answer is the reply with its id, or with none. */
  sendRaw(message: JsonObject | string, options?: RequestOptions): Promise<RequestOutcome>;
  /** How long to wait for a process to refuse a malformed line. Many ignore it, as the official SDKs do. */
  malformedLineWaitMs(): number;
  /** Sends DELETE, and gives the session's id if the server agreed to end it. */
  endSession(): Promise<string | undefined>;
  /** Ends the session, or the process and its children. */
  close(): Promise<void>;
}
