import { setMaxListeners } from 'node:events';
import { VERSION } from '../common/process/version.js';
import { assertPublicHost } from './addresses/address-guard.js';
import { ConnectionPool, type PooledConnection } from './connections/connection-pool.js';
import { type DialPlan, isForwarded } from './connections/dial.js';
import { proxySettings } from './connections/proxy-settings.js';
import { proxyError } from './connections/proxy-tunnel.js';
import { DEFAULT_MAX_BYTES, DEFAULT_TIMEOUT_MS, MAX_REDIRECTS } from './limits.js';
import { NetError, netError } from './net-error.js';
import { RequestScheduler } from './pacing/request-scheduler.js';
import { Deadline } from './requests/deadline.js';
import { fetchThrough } from './requests/fetch-adapter.js';
import { firstHop, type Hop, lowerCased, nextHop } from './requests/hop.js';
import { HttpExchange } from './requests/http-exchange.js';
import type { Credentials, Http, HttpOptions, HttpRequest, HttpResponse } from './types.js';

/** The client for all outgoing HTTP. It checks addresses, paces requests and limits time and size. */
export function createHttp(options: HttpOptions = {}): Http {
  const client = new GuardedClient(options);
  const request: Http['request'] = (url, request = {}) => client.request(url, request);
  return { request, fetch: fetchThrough(request), close: async () => client.close() };
}

/** What the hops of one request share. */
interface RequestContext {
  readonly request: HttpRequest;
  readonly deadline: Deadline;
}

class GuardedClient {
  readonly #options: HttpOptions;
  readonly #allowedOrigins: ReadonlySet<string | undefined>;
  readonly #defaultHeaders: Readonly<Record<string, string>>;
  readonly #proxyFor: ReturnType<typeof proxySettings>;
  readonly #scheduler: RequestScheduler;
  readonly #pool = new ConnectionPool();
  readonly #closing = new AbortController();

  constructor(options: HttpOptions) {
    this.#options = options;
    this.#allowedOrigins = new Set(options.allowedOrigins?.map(originOf));
    this.#defaultHeaders = { 'user-agent': userAgent(options.contact), 'accept-encoding': 'gzip' };
    this.#proxyFor = proxySettings(options.env ?? process.env);
    this.#scheduler = new RequestScheduler(options, this.#closing.signal);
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

  async #follow(first: Hop, context: RequestContext): Promise<HttpExchange> {
    const { maxRedirects = MAX_REDIRECTS, sameOrigin } = context.request;
    for (let hop = first, redirects = 0; ; redirects++) {
      const response = await this.#sendAuthorized(hop, context);
      const next = maxRedirects > 0 && nextHop(hop, response);
      if (!next || (sameOrigin && next.url.origin !== hop.url.origin)) return response;
      response.discard();
      if (redirects === maxRedirects)
        throw netError('too_many_redirects', `more than ${maxRedirects} redirects`);
      hop = next;
    }
  }

  async #sendAuthorized(hop: Hop, context: RequestContext): Promise<HttpExchange> {
    context.deadline.throwIfAborted();
    const credentials = this.#credentialsFor(hop.url, context.request);
    const plan = this.#planFor(hop.url, credentials);
    const send = (token?: string) => {
      const headers = this.#headersFor(hop, credentials, token);
      return this.#send(
        { ...hop, headers: context.request.cookies?.addTo(headers, hop.url) ?? headers },
        plan,
        context,
      );
    };
    if (!credentials?.bearer) return send();

    const token = await context.deadline.excluding(credentials.bearer());
    const response = await send(token);
    if (response.status !== 401 || token === undefined) return response;
    // If the refresh fails, the 401 is returned.
    const fresh = await credentials.bearer(token).catch(() => undefined);
    if (fresh === undefined || fresh === token) return response;
    response.discard();
    return send(fresh);
  }

  async #send(hop: Hop, plan: DialPlan, context: RequestContext): Promise<HttpExchange> {
    await this.#scheduler.waitForTurn(hop.url, context.deadline);
    context.deadline.throwIfAborted();
    const idle = this.#pool.take(plan);
    const response =
      (idle && (await this.#tryIdle(idle, hop, context))) ??
      (await this.#exchange(await this.#pool.open(plan, context.deadline), hop, context));
    if (response.status === 407 && isForwarded(plan)) throw proxyError(response.status);
    context.request.cookies?.keep(hop.url, response.headers['set-cookie']);
    this.#scheduler.noteResponse(hop.url, response);
    return response;
  }

  /** A server may close an idle connection just as we use it. That is not its fault, so the request may be sent again. */
  async #tryIdle(
    connection: PooledConnection,
    hop: Hop,
    context: RequestContext,
  ): Promise<HttpExchange | undefined> {
    try {
      return await this.#exchange(connection, hop, context);
    } catch (error) {
      const { idempotent = hop.method === 'GET' || hop.method === 'HEAD' } = context.request;
      const wasClosed = error instanceof NetError && error.failure.cause === 'reset';
      if (wasClosed && (idempotent || connection.closedUnsent)) return undefined;
      throw error;
    }
  }

  #exchange(
    connection: PooledConnection,
    hop: Hop,
    { request, deadline }: RequestContext,
  ): Promise<HttpExchange> {
    const { url, method, body } = hop;
    const maxBytes = request.maxBytes ?? this.#options.maxBytes ?? DEFAULT_MAX_BYTES;
    const forwarded = isForwarded(connection.plan);
    const path = (forwarded ? url.origin : '') + url.pathname + url.search;
    const headers = forwarded ? { ...hop.headers, ...connection.plan.proxy?.headers } : hop.headers;
    const exchange = new HttpExchange(connection, {
      url,
      pool: this.#pool,
      deadline,
      maxBytes,
      onBytes: request.onBytes,
    });
    return exchange.start({ path, method, headers, body });
  }

  #planFor(url: URL, credentials: Credentials | undefined): DialPlan {
    const { isOptedOut, allowPrivate, resolver } = this.#options;
    if (isOptedOut?.(url.href)) throw netError('opted_out', `${url.host} is on the opt-out list`);
    const guarded = !allowPrivate && !this.#allowedOrigins.has(url.origin);
    if (guarded) assertPublicHost(url.hostname);
    const tlsCredentials = credentials?.cert || credentials?.ca ? credentials : undefined;
    return { url, guarded, proxy: this.#proxyFor(url), tlsCredentials, resolver };
  }

  #credentialsFor(url: URL, { credentials }: HttpRequest): Credentials | undefined {
    const fits = ({ origin, onlyUrl = url.href }: Credentials) =>
      originOf(origin) === url.origin && onlyUrl === url.href;
    return credentials && fits(credentials) ? credentials : this.#options.credentials?.find(fits);
  }

  #headersFor(hop: Hop, credentials: Credentials | undefined, token: string | undefined): Hop['headers'] {
    const bearer = token === undefined ? undefined : { authorization: `Bearer ${token}` };
    return Object.assign({}, this.#defaultHeaders, bearer, lowerCased(credentials?.headers), hop.headers);
  }
}

/** Names this program, and the operator if a contact is given, in characters that a header allows. */
function userAgent(contact: string | undefined): string {
  const printable = contact?.replace(/[^\x20-\x7e]|[()\\]/g, '').trim();
  return `mcp-assay/${VERSION}${printable ? ` (+${printable})` : ''}`;
}

function originOf(url: string): string | undefined {
  return URL.parse(url)?.origin;
}
