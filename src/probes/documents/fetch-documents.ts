import { LRUCache } from 'lru-cache';
import { isObject, type JsonObject } from '../../../json/values.js';
import type { ProbeFailure, ProbeResult } from '../../../scoring/observation/probe-result.js';
import { ok, voidsObservation } from '../../../scoring/observation/probe-result.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { MEBIBYTE } from '../../common/units.js';
import { withSecondTry } from '../../mcp/index.js';
import { failed, failureOfError, type Http, type HttpRequest } from '../../net/index.js';

export const MAX_DOCUMENT_BYTES = 4 * MEBIBYTE;
export const CACHE_BYTES = 32 * MEBIBYTE;
const BYTES_PER_ENTRY = 500;
/** A parsed document takes several times the room of its text. */
const BYTES_PER_CHARACTER = 4;
const NEVER_A_DOCUMENT = /^text\/event-stream/i;

/** `null` when nothing is published there. */
export type Fetched = ProbeResult<JsonObject | null>;

/** How one endpoint's probes fetch JSON documents. Neither method rejects. */
export interface Documents {
  /** One that belongs to this endpoint alone. */
  own(url: string, accept?: string): Promise<Fetched>;
  /** One that an origin or an issuer publishes for all its servers. */
  shared(url: string, accept?: string): Promise<Fetched>;
}

export async function fetchDocument(
  http: Http,
  url: string,
  accept = 'application/json',
  signal?: AbortSignal,
): Promise<Fetched> {
  if (!isHttpUrl(url)) return failed('invalid_reply', `not an HTTP address: ${url}`);
  return withSecondTry(() =>
    fetchOnce(http, url, { headers: { accept }, maxBytes: MAX_DOCUMENT_BYTES, signal }),
  );
}

async function fetchOnce(http: Http, url: string, request: HttpRequest): Promise<Fetched> {
  try {
    const response = await http.request(url, request);
    const { status, headers } = response;
    if (status === 200 && !NEVER_A_DOCUMENT.test(headers['content-type'] ?? '')) {
      const body = await response.json();
      return ok(isObject(body) ? body : null);
    }
    response.discard();
    return failureOfStatus(status, url) ?? ok(null);
  } catch (error) {
    return failureOfError(error);
  }
}

function failureOfStatus(httpStatus: number, url: string): ProbeFailure | undefined {
  // 501 is how some servers say that they serve no GET at all.
  if (httpStatus !== 429 && (httpStatus < 500 || httpStatus === 501)) return undefined;
  const cause = httpStatus === 429 ? 'throttled' : 'server_error';
  return failed(cause, `HTTP ${httpStatus} from ${new URL(url).pathname}`, { httpStatus });
}

/** Stands around the fetch of a shared document, so that processes can pass on each result that `isLasting`. */
export type DocumentSharer = (
  url: string,
  fetch: () => Promise<Fetched>,
  isLasting: (fetched: Fetched) => boolean,
) => Promise<Fetched>;

/** Fetches each shared document once, however many servers ask and whether or not at the same time. */
export class SharedDocuments {
  readonly #http: Http;
  readonly #share: DocumentSharer;
  readonly #pending = new Map<string, Promise<Fetched>>();
  readonly #settled = new LRUCache<string, Fetched>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (fetched, url) =>
      BYTES_PER_ENTRY + (url.length + JSON.stringify(fetched).length) * BYTES_PER_CHARACTER,
  });

  constructor(http: Http, share: DocumentSharer = (_url, fetch) => fetch()) {
    this.#http = http;
    this.#share = share;
  }

  async get(url: string, accept?: string): Promise<Fetched> {
    return this.#settled.get(url) ?? this.#pending.get(url) ?? this.#fetch(url, accept);
  }

  #fetch(url: string, accept: string | undefined): Promise<Fetched> {
    const isLasting = (fetched: Fetched) => fetched.state !== 'failed' || !voidsObservation(fetched);
    const shared = this.#share(url, () => fetchDocument(this.#http, url, accept), isLasting);
    const pending = shared.catch(failureOfError).then((fetched) => {
      this.#pending.delete(url);
      if (isLasting(fetched)) this.#settled.set(url, fetched);
      return fetched;
    });
    this.#pending.set(url, pending);
    return pending;
  }
}
