import { ByteQueue, DEFAULT_MAX_BYTES } from '../../net/index.js';

const LINE_FEED = 0x0a;

/** Cuts bytes into lines. One that is over the limit is given as `null`, at once, and the rest of it dropped. */
export class LineSplitter {
  readonly #line = new ByteQueue();
  #skipsLine = false;

  *feed(chunk: Buffer): Generator<Buffer | null> {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(LINE_FEED, start);
      if (!this.#skipsLine) this.#line.push(chunk.subarray(start, end === -1 ? undefined : end));
      if (this.#line.size > DEFAULT_MAX_BYTES) {
        this.#line.take();
        this.#skipsLine = true;
        yield null;
      }
      if (end === -1) return;
      if (!this.#skipsLine) yield this.#line.take();
      this.#skipsLine = false;
      start = end + 1;
    }
  }
}
