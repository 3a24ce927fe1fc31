import type { LookupAddress } from 'node:dns';
import type { CookieJar } from './requests/cookie-jar.js';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Every address of a name. The connection goes to these and no others. */
export type Resolver = (hostname: string) => Promise<readonly LookupAddress[]>;

/** Decides when a request may start. Time spent in it counts as neither latency nor time-out. */
export interface Pacer {
  /** Resolves when a request to `hostname` may start. `undefined` means at once. */
  wait(hostname: string, signal?: AbortSignal): Promise<void> | undefined;
  /** The host answered 429. `retryAfterMs` is at most `MAX_PAUSE_MS`. */
  slowDown(hostname: string, retryAfterMs: number | undefined): void;
}

/** Secrets for one origin. They go to no other, whatever a redirect or a server says. */
export interface Credentials {
  /** Any URL of the origin will do. */
  readonly origin: string;
  /** Narrows them to this one URL, as `URL.href` spells it. */
  readonly onlyUrl?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Gives the bearer token. After a 401 it is asked once more, with the token that was rejected. */
  readonly bearer?: (rejected?: string) => Promise<string | undefined>;
  /** Client certificate, in PEM. */
  readonly cert?: string | Buffer;
  readonly key?: string | Buffer;
  readonly passphrase?: string;
  /** Authorities to trust for this origin in place of the system's, in PEM. */
  readonly ca?: string | Buffer;
}

export interface HttpOptions {
  /** Turns the address guard off. */
  readonly allowPrivate?: boolean;
  /** URLs that the user typed. Their origins may be private. */
  readonly allowedOrigins?: readonly string[];
  /** For a whole request, redirects and body included. Default 10,000. */
  readonly timeoutMs?: number;
  /** For one body, after decompression. Default 16 MiB. */
  readonly maxBytes?: number;
  /** An address or URL for `User-Agent`. */
  readonly contact?: string;
  /** Requests a second to one registrable domain. Default 10; 0 lifts the limit. */
  readonly hostRate?: number;
  /** Takes the place of the pacer that `hostRate` would make. */
  readonly pacer?: Pacer;
  /** Default `true`. With `false` a 429 delays nothing, for a caller that relays or judges it. */
  readonly obeyRetryAfter?: boolean;
  readonly resolver?: Resolver;
  /** Asked before every hop. */
  readonly isOptedOut?: (url: string) => boolean;
  readonly credentials?: readonly Credentials[];
  /** Holds the proxy variables. Default `process.env`. */
  readonly env?: Environment;
  /** Ends every request. */
  readonly signal?: AbortSignal;
}

export interface HttpRequest {
  /** Default `GET`. */
  readonly method?: string;
  /** Those named like a credential are dropped when a redirect leaves the origin. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
  /** Takes the place of any that the options hold for the same origin. */
  readonly credentials?: Credentials;
  /** Without it no cookie is kept. */
  readonly cookies?: CookieJar;
  /** `Infinity` for no limit. */
  readonly timeoutMs?: number;
  /** `Infinity` for no limit. */
  readonly maxBytes?: number;
  /** Told of each piece of the body as it is read, after decompression. What it throws fails the reading. */
  readonly onBytes?: (bytes: number) => void;
  /** Default 5. With 0 a redirect is returned as it came. */
  readonly maxRedirects?: number;
  /** A redirect to another origin is returned as it came. For a body that holds a secret. */
  readonly sameOrigin?: boolean;
  /** It may be sent again when a kept-alive connection turns out to be closed. Default: GET and HEAD. */
  readonly idempotent?: boolean;
  readonly signal?: AbortSignal;
}

/** Names are in lower case. A repeated header is joined with commas. */
export type HttpHeaders = Readonly<Record<string, string | undefined>>;

export interface HttpHead {
  readonly status: number;
  readonly headers: HttpHeaders;
  /** Where the answer came from, after redirects. */
  readonly url: string;
  /** Such as `TLSv1.3`; `null` without TLS. */
  readonly tlsProtocol: string | null;
}

/** Read the body once, or discard it. It is decompressed, and stays under the request's caps. */
export interface HttpResponse extends HttpHead {
  /** Leaving the loop early discards the rest. */
  chunks(): AsyncIterable<Buffer>;
  bytes(): Promise<Buffer>;
  /** As UTF-8, without a BOM. */
  text(): Promise<string>;
  /** `undefined` when the body is not JSON. Rejects with `too_deep` past `MAX_JSON_DEPTH`. */
  json(): Promise<unknown>;
  discard(): void;
  /** Lifts the caps on time and bytes, for a stream that is meant to stay open. */
  keepOpen(): void;
  /** Time so far, without the time in our own queues. */
  elapsedMs(): number;
}

export interface Http {
  /** Resolves at the headers, whatever the status. Rejects with a `NetError`, or the signal's reason. */
  request(url: string, request?: HttpRequest): Promise<HttpResponse>;
  /** The same guard and caps, for libraries that take a `fetch`. */
  readonly fetch: (input: string | URL | Request, init?: RequestInit) => Promise<Response>;
  /** Ends every request and closes every socket. */
  close(): Promise<void>;
}
