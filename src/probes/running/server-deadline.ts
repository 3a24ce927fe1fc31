import { type Http, type HttpResponse, NetError, netError } from '../../net/index.js';
import { onAbort } from '../../net/requests/on-abort.js';

/** The time that one server may take in all. The clock stands still while a request waits in our queues. */
export class ServerDeadline {
  readonly #controller = new AbortController();
  readonly #limitMs: number;
  readonly #stopListening: () => void;
  #leftMs: number;
  #runningSince = 0;
  #pauses = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(limitMs: number, interruption?: AbortSignal) {
    this.#limitMs = limitMs;
    this.#leftMs = limitMs;
    const interrupt = () => this.#controller.abort(interruption?.reason);
    if (interruption?.aborted) interrupt();
    this.#stopListening = onAbort(interruption, interrupt);
    this.#start();
  }

  /** Aborts with a time-out of theirs when the time is up, or with the reason of the interruption. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** `http`, with each request charged only for the time that the server took. */
  meter(http: Http, timeoutMs: number): Http {
    const request: Http['request'] = async (url, options) => {
      this.#pause();
      let response: HttpResponse;
      try {
        response = await http.request(url, options);
      } catch (error) {
        this.#resume(error instanceof NetError && error.failure.cause === 'timeout' ? timeoutMs : 0);
        throw error;
      }
      this.#resume(response.elapsedMs());
      return response;
    };
    return { request, fetch: http.fetch, close: () => http.close() };
  }

  /** Waits for work that is done on behalf of many servers, and so is charged to none. */
  async exempt<Value>(work: Promise<Value>): Promise<Value> {
    this.#pause();
    try {
      return await work;
    } finally {
      this.#resume(0);
    }
  }

  dispose(): void {
    this.#pause();
    this.#stopListening();
  }

  #start(): void {
    this.#runningSince = performance.now();
    this.#timer = setTimeout(() => this.#expire(), Math.max(0, this.#leftMs));
  }

  #pause(): void {
    if (this.#pauses++ > 0) return;
    clearTimeout(this.#timer);
    this.#leftMs -= performance.now() - this.#runningSince;
  }

  #resume(spentMs: number): void {
    this.#leftMs -= spentMs;
    if (this.#leftMs <= 0) this.#expire();
    if (--this.#pauses === 0) this.#start();
  }

  #expire(): void {
    this.#controller.abort(netError('timeout', `the server took over ${this.#limitMs / 1000} s in all`));
  }
}
