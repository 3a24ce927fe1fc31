const EMPTY: Buffer = Buffer.alloc(0);

/** Gathers chunks in one buffer, so that a body sent a byte at a time costs no more than its size. */
export class ByteQueue {
  #buffer = EMPTY;
  #size = 0;

  get size(): number {
    return this.#size;
  }

  push(chunk: Buffer): void {
    const size = this.#size + chunk.length;
    if (this.#size === 0) this.#buffer = chunk;
    else {
      if (size > this.#buffer.length) this.#grow(size * 2);
      chunk.copy(this.#buffer, this.#size);
    }
    this.#size = size;
  }

  /** Empties the queue. */
  take(): Buffer {
    const bytes = this.#buffer.subarray(0, this.#size);
    this.#buffer = EMPTY;
    this.#size = 0;
    return bytes;
  }

  #grow(capacity: number): void {
    const larger = Buffer.allocUnsafe(capacity);
    this.#buffer.copy(larger, 0, 0, this.#size);
    this.#buffer = larger;
  }
}
