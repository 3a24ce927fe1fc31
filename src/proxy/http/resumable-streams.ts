import { LRUCache } from 'lru-cache';
import { MEBIBYTE } from '../../common/units.js';
import { MAX_SESSIONS, MAX_UNREAD_BYTES } from '../limits.js';
import { freshId } from '../messages/fields.js';

/** How much of a stream is kept for replay. The newest event is kept whatever its size. */
export const MAX_REPLAY_LENGTH = MEBIBYTE;
export const UNREAD_ANSWER_MS = 5 * 60_000;
const LAST = 'end';
const EVENT_ID = new RegExp(`^assay_([\\w-]+)_(\\d+|${LAST})$`);

/** The HTTP response that carries a stream at present. */
export interface StreamOutlet {
  write(text: string): void;
  /** Calls back only if all of the response was sent. */
  end(onSent?: () => void): void;
  whenReady(): Promise<void> | undefined;
}

export type ResumableStreams = LRUCache<string, ResumableStream>;

export function resumableStreams(): ResumableStreams {
  return new LRUCache({ max: MAX_SESSIONS, maxSize: MAX_UNREAD_BYTES });
}

/** The stream and place that a `Last-Event-ID` names, if the id is the proxy's own. */
export function parseEventId(id = ''): { key: string; position: number | typeof LAST } | undefined {
  const [, key, position] = EVENT_ID.exec(id) ?? [];
  return key === undefined ? undefined : { key, position: position === LAST ? LAST : Number(position) };
}

/**
 * The events of one request, which the agent may take up again on a new connection. The ids are the proxy's own:
 * with the server's, the agent would ask the server for an answer that the guard has not judged.
 */
export class ResumableStream {
  readonly #key = freshId();
  readonly #streams: ResumableStreams;
  readonly #kept: { readonly position: number; readonly text: string }[] = [];
  #keptLength = 0;
  #count = 0;
  #hasEnded = false;
  #outlet: StreamOutlet;

  constructor(streams: ResumableStreams, outlet: StreamOutlet, retryMs: number | undefined) {
    this.#streams = streams;
    this.#outlet = outlet;
    streams.set(this.#key, this, { size: 1 });
    this.#add(`${retryMs === undefined ? '' : `retry: ${retryMs}\n`}data: `);
  }

  whenReady(): Promise<void> | undefined {
    return this.#outlet.whenReady();
  }

  send(data: string): void {
    if (!this.#hasEnded) this.#add(`event: message\ndata: ${data}`);
  }

  end(data = ''): void {
    this.#hasEnded = true;
    this.#add(`event: message\ndata: ${data}`);
    // The cache ignores a new size for a value that it already holds.
    this.#streams.delete(this.#key);
    this.#streams.set(this.#key, this, { size: this.#keptLength, ttl: UNREAD_ANSWER_MS });
    this.#finish();
  }

  resume(outlet: StreamOutlet, after: number): void {
    this.#outlet.end();
    this.#outlet = outlet;
    for (const { position, text } of this.#kept) if (position > after) outlet.write(text);
    if (this.#hasEnded) this.#finish();
  }

  #finish(): void {
    this.#outlet.end(() => this.#streams.delete(this.#key));
  }

  #add(fields: string): void {
    const position = this.#count++;
    const text = `id: assay_${this.#key}_${this.#hasEnded ? LAST : position}\n${fields}\n\n`;
    this.#kept.push({ position, text });
    this.#keptLength += text.length;
    while (this.#kept.length > 1 && this.#keptLength > MAX_REPLAY_LENGTH)
      this.#keptLength -= this.#kept.shift()?.text.length ?? 0;
    this.#outlet.write(text);
  }
}
