import { setMaxListeners } from 'node:events';
import { assertPublicHost } from './addresses/address-guard.js';
import { type Connection, ConnectionPool } from './connections/connection-pool.js';
import { isForwarded, type Route } from './connections/dial.js';
import { proxySettings } from './connections/proxy-settings.js';
import { refusal } from './connections/proxy-tunnel.js';
import { DEFAULT_MAX_BYTES, DEFAULT_TIMEOUT_MS, MAX_REDIRECTS } from './limits.js';
import { NetError, netError } from './net-error.js';
import { Politeness } from './pacing/politeness.js';
import { Deadline } from './requests/deadline.js';
import { Exchange } from './requests/exchange.js';
import { fetchThrough } from './requests/fetch-adapter.js';
import { firstHop, type Hop, lowerCased, nextHop } from './requests/hop.js';
import { userAgent } from './requests/user-agent.js';
import type { Credentials, Http, HttpOptions, HttpRequest, HttpResponse } from './types.js';

/** The only way out to the network: guarded, paced and capped. */
export function createHttp(options: HttpOptions = {}): Http {
  const client = new GuardedClient(options);
  const request: Http['request'] = (url, request = {}) => client.request(url, request);
  return { request, fetch: fetchThrough(request), close: async () => client.close() };
}

/** What the hops of one request share. */
interface Journey {
  readonly request: HttpRequest;
  readonly deadline: Deadline;
}

class GuardedClient {
  readonly #options: HttpOptions;
  readonly #allowedOrigins: ReadonlySet<string | undefined>;
  readonly #defaultHeaders: Readonly<Record<string, string>>;
  readonly #proxyFor: ReturnType<typeof proxySettings>;
  readonly #politeness: Politeness;
  readonly #pool = new ConnectionPool();
  readonly #closing = new AbortController();

  constructor(options: HttpOptions) {
    this.#options = options;
    this.#allowedOrigins = new Set(options.allowedOrigins?.map(originOf));
    this.#defaultHeaders = { 'user-agent': userAgent(options.contact), 'accept-encoding': 'gzip' };
    this.#proxyFor = proxySettings(options.env ?? process.env);
    this.#politeness = new Politeness(options, this.#closing.signal);
    setMaxListeners(0, this.#closing.signal);
  }

  async request(url: string, request: HttpRequest): Promise<HttpResponse> {
    const timeoutMs = request.timeoutMs ?? this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const deadline = new Deadline(timeoutMs, [this.#closing.signal, this.#options.signal, request.signal]);
    try {
      return (await this.#follow(firstHop(url, request), { request, deadline })).asFinal();
    } catch (error) {
      deadline.abort(error);
      throw error;
    }
  }

  close(): void {
    this.#closing.abort(netError('internal', 'the HTTP client was closed'));
    this.#pool.close();
  }

  async #follow(first: Hop, journey: Journey): Promise<Exchange> {
    const { maxRedirects = MAX_REDIRECTS, sameOrigin } = journey.request;
    for (let hop = first, redirects = 0; ; redirects++) {
      const response = await this.#sendAuthorized(hop, journey);
      const next = maxRedirects > 0 && nextHop(hop, response);
      if (!next || (sameOrigin && next.url.origin !== hop.url.origin)) return response;
      response.discard();
      if (redirects === maxRedirects)
        throw netError('too_many_redirects', `more than ${maxRedirects} redirects`);
      hop = next;
    }
  }

  async #sendAuthorized(hop: Hop, journey: Journey): Promise<Exchange> {
    journey.deadline.throwIfAborted();
    const credentials = this.#credentialsFor(hop.url, journey.request);
    const route = this.#routeTo(hop.url, credentials);
    const send = (token?: string) =>
      this.#send({ ...hop, headers: this.#headersFor(hop, credentials, token) }, route, journey);
    if (!credentials?.bearer) return send();

    const token = await journey.deadline.excluding(credentials.bearer());
    const response = await send(token);
    if (response.status !== 401 || token === undefined) return response;
    // A refresh that fails leaves the challenge as the answer.
    const fresh = await credentials.bearer(token).catch(() => undefined);
    if (fresh === undefined || fresh === token) return response;
    response.discard();
    return send(fresh);
  }

  async #send(hop: Hop, route: Route, journey: Journey): Promise<Exchange> {
    await this.#politeness.waitForTurn(hop.url, journey.deadline);
    journey.deadline.throwIfAborted();
    const idle = this.#pool.take(route);
    const response =
      (idle && (await this.#tryIdle(idle, hop, journey))) ??
      (await this.#exchange(await this.#pool.open(route, journey.deadline), hop, journey));
    if (response.status === 407 && isForwarded(route)) throw refusal(response.status);
    this.#politeness.heed(hop.url, response);
    return response;
  }

  /** A server may close an idle connection just as we use it. That is no fault of its own. */
  async #tryIdle(connection: Connection, hop: Hop, journey: Journey): Promise<Exchange | undefined> {
    try {
      return await this.#exchange(connection, hop, journey);
    } catch (error) {
      const { idempotent = hop.method === 'GET' || hop.method === 'HEAD' } = journey.request;
      const wasClosed = error instanceof NetError && error.failure.cause === 'reset';
      if (wasClosed && (idempotent || connection.closedUnsent)) return undefined;
      throw error;
    }
  }

  #exchange(connection: Connection, hop: Hop, { request, deadline }: Journey): Promise<Exchange> {
    const { url, method, body } = hop;
    const maxBytes = request.maxBytes ?? this.#options.maxBytes ?? DEFAULT_MAX_BYTES;
    const forwarded = isForwarded(connection.route);
    const path = (forwarded ? url.origin : '') + url.pathname + url.search;
    const headers = forwarded ? { ...hop.headers, ...connection.route.proxy?.headers } : hop.headers;
    const exchange = new Exchange(connection, {
      url,
      pool: this.#pool,
      deadline,
      maxBytes,
      onBytes: request.onBytes,
    });
    return exchange.start({ path, method, headers, body });
  }

  #routeTo(url: URL, credentials: Credentials | undefined): Route {
    const { isOptedOut, allowPrivate, resolver } = this.#options;
    if (isOptedOut?.(url.href)) throw netError('opted_out', `${url.host} is on the opt-out list`);
    const guarded = !allowPrivate && !this.#allowedOrigins.has(url.origin);
    if (guarded) assertPublicHost(url.hostname);
    const tlsCredentials = credentials?.cert || credentials?.ca ? credentials : undefined;
    return { url, guarded, proxy: this.#proxyFor(url), tlsCredentials, resolver };
  }

  #credentialsFor(url: URL, { credentials }: HttpRequest): Credentials | undefined {
    const fits = ({ origin }: Credentials) => originOf(origin) === url.origin;
    return credentials && fits(credentials) ? credentials : this.#options.credentials?.find(fits);
  }

  #headersFor(hop: Hop, credentials: Credentials | undefined, token: string | undefined): Hop['headers'] {
    const bearer = token === undefined ? undefined : { authorization: `Bearer ${token}` };
    return { ...this.#defaultHeaders, ...bearer, ...lowerCased(credentials?.headers), ...hop.headers };
  }
}

function originOf(url: string): string | undefined {
  return URL.parse(url)?.origin;
}
