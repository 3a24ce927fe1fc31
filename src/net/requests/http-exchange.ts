import type { Dispatcher } from 'undici';
import { MEBIBYTE } from '../../common/units.js';
import { ByteQueue } from '../bodies/byte-queue.js';
import { decompress } from '../bodies/decompress.js';
import { parseCappedJson } from '../bodies/parse-capped-json.js';
import type { ConnectionPool, PooledConnection } from '../connections/connection-pool.js';
import { socketError } from '../connections/socket-errors.js';
import { netError } from '../net-error.js';
import type { HttpHeaders, HttpResponse } from '../types.js';
import type { Deadline } from './deadline.js';

/** Unread bytes at which we stop reading the socket. */
const HIGH_WATER_BYTES = 256 * 1024;
/** A discarded body that ends this soon lets its connection be reused. */
const DRAIN_MS = 50;

const utf8 = new TextDecoder();

interface ExchangeContext {
  readonly url: URL;
  readonly pool: ConnectionPool;
  readonly deadline: Deadline;
  readonly maxBytes: number;
  readonly onBytes?: (bytes: number) => void;
}

/** One request on one connection: undici's handler, and then the response that the caller reads. */
export class HttpExchange implements Dispatcher.DispatchHandler, HttpResponse {
  status = 0;
  headers: HttpHeaders = {};
  readonly url: string;
  readonly tlsProtocol: string | null;

  readonly #connection: PooledConnection;
  readonly #context: ExchangeContext;
  readonly #unread = new ByteQueue();
  #controller: Dispatcher.DispatchController | undefined;
  #maxBytes: number;
  #received = 0;
  #ended = false;
  #failure: { readonly reason: unknown } | undefined;
  #drainTimer: NodeJS.Timeout | undefined;
  #isFinal = false;
  #wake: (() => void) | undefined;

  constructor(connection: PooledConnection, context: ExchangeContext) {
    this.#connection = connection;
    this.#context = context;
    this.#maxBytes = context.maxBytes;
    this.url = context.url.href;
    this.tlsProtocol = connection.tlsProtocol;
  }

  /** Resolves at the headers. */
  async start(request: Dispatcher.DispatchOptions): Promise<this> {
    this.#context.deadline.whenAborted((reason) => this.#fail(reason));
    if (!this.#ended) this.#connection.dispatch(request, this);
    while (this.status === 0 && !this.#ended) await this.#change();
    if (this.status === 0) throw this.#failure?.reason;
    return this;
  }

  /** No hop follows, so the request's clock stops when this body ends. */
  asFinal(): HttpResponse {
    this.#isFinal = true;
    if (this.#ended) this.#context.deadline.end();
    return this;
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
  }

  onResponseStart(_: unknown, status: number, headers: Record<string, string | string[] | undefined>): void {
    if (status < 200) return;
    for (const name in headers) {
      const value = headers[name];
      if (Array.isArray(value)) headers[name] = value.join(', ');
    }
    this.status = status;
    this.headers = headers as HttpHeaders;
    this.#wake?.();
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#received += chunk.length;
    if (this.#ended || this.#drainTimer) return;
    if (this.#received > this.#maxBytes) {
      this.#fail(this.#tooLarge());
      return;
    }
    this.#unread.push(chunk);
    if (this.#unread.size > HIGH_WATER_BYTES) controller.pause();
    this.#wake?.();
  }

  onResponseEnd(): void {
    if (this.#ended) return;
    this.#end();
    this.#context.pool.release(this.#connection);
  }

  onResponseError(_: unknown, error: Error): void {
    if (!this.#ended) this.#fail(socketError(error, this.#context.url.host, 'reset'));
  }

  async *chunks(): AsyncIterable<Buffer> {
    try {
      const encoding = this.headers['content-encoding'];
      const raw = this.#rawChunks();
      for await (const chunk of encoding ? decompress(raw, encoding, (size) => this.#checkSize(size)) : raw) {
        yield this.#counted(chunk);
      }
    } finally {
      this.discard();
    }
  }

  async bytes(): Promise<Buffer> {
    if (this.#ended && !this.#failure && !this.headers['content-encoding'])
      return this.#counted(this.#unread.take());
    const whole = new ByteQueue();
    for await (const chunk of this.chunks()) whole.push(chunk);
    return whole.take();
  }

  async text(): Promise<string> {
    return utf8.decode(await this.bytes());
  }

  async json(): Promise<unknown> {
    return parseCappedJson(await this.text());
  }

  discard(): void {
    this.#unread.take();
    if (this.#ended || this.#drainTimer) return;
    if (this.#isFinal) this.#context.deadline.end();
    this.#drainTimer = setTimeout(() => this.#fail(netError('internal', 'the body was discarded')), DRAIN_MS);
    this.#controller?.resume();
  }

  keepOpen(): void {
    this.#maxBytes = Number.POSITIVE_INFINITY;
    this.#context.deadline.lift();
  }

  elapsedMs(): number {
    return this.#context.deadline.elapsedMs();
  }

  async *#rawChunks(): AsyncIterable<Buffer> {
    while (this.#unread.size > 0 || !this.#ended) {
      if (this.#unread.size === 0) await this.#change();
      else {
        yield this.#unread.take();
        if (!this.#ended) this.#controller?.resume();
      }
    }
    if (this.#failure) throw this.#failure.reason;
  }

  #counted(chunk: Buffer): Buffer {
    this.#context.onBytes?.(chunk.length);
    return chunk;
  }

  #change(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  #checkSize(bytes: number): void {
    if (bytes > this.#maxBytes) throw this.#tooLarge();
  }

  #tooLarge(): Error {
    const limit = this.#maxBytes < MEBIBYTE ? `${this.#maxBytes} bytes` : `${this.#maxBytes / MEBIBYTE} MiB`;
    return netError('too_large', `the body is over the limit of ${limit}`);
  }

  #fail(reason: unknown): void {
    if (this.#ended) return;
    this.#failure = { reason };
    this.#end();
    this.#connection.destroy();
  }

  #end(): void {
    this.#ended = true;
    clearTimeout(this.#drainTimer);
    if (this.#isFinal) this.#context.deadline.end();
    this.#wake?.();
  }
}
