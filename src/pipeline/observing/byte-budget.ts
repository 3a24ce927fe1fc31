import PQueue from 'p-queue';

/** Counts the bytes that one server has sent. */
export class ByteMeter {
  bytes = 0;
  /** There was no room for some, so what was read is incomplete. */
  refused = false;
  readonly #admit: (total: number, added: number) => boolean;

  constructor(admit: (total: number, added: number) => boolean) {
    this.#admit = admit;
  }

  /** Throws when there is no room. */
  add(bytes: number): void {
    this.refused ||= !this.#admit(this.bytes + bytes, bytes);
    if (this.refused) throw new Error('there is no room for this server yet');
    this.bytes += bytes;
  }
}

/**
 * Bounds the bytes that are held from a server's first reply until its result is saved. Servers share
 * `limit` bytes. Each may use its equal part whatever the others hold, and one at a time may exceed all
 * limits, so a server of any size gets through.
 *
 * A read that finds no room is dropped and begun again in its turn. Pausing it instead would hold its
 * bytes, and the wait would count as the server's latency or make the server hang up.
 */
export class ByteBudget {
  readonly #limit: number;
  readonly #equalPart: number;
  readonly #unlimited = new PQueue({ concurrency: 1 });
  #held = 0;

  constructor(limit: number, serversAtOnce: number) {
    this.#limit = limit;
    this.#equalPart = limit / serversAtOnce;
  }

  /** While it is, a server should not make way for the next until its result is saved. */
  get isFull(): boolean {
    return this.#held > this.#limit;
  }

  /** Calls `read`, a second time if there was no room. Its bytes are held until `release` is called. */
  async hold<Value>(
    read: (meter: ByteMeter) => Promise<Value>,
  ): Promise<{ value: Value; release: () => void }> {
    let counted = 0;
    let turn: Promise<() => void> | undefined;
    let released = false;
    const uncount = () => {
      this.#held -= counted;
      counted = 0;
    };
    const release = () => {
      released = true;
      uncount();
      void turn?.then((endTurn) => endTurn());
    };
    const meter = new ByteMeter((total, added) => {
      if (turn || released) return true;
      if (total <= this.#equalPart || this.#held + added <= this.#limit) {
        counted += added;
        this.#held += added;
        return true;
      }
      if (this.#unlimited.pending > 0) return false;
      turn = this.#takeTurn();
      uncount();
      return true;
    });

    try {
      // The first value is not kept while we wait.
      const whole = await read(meter).then(
        (value) => (meter.refused ? undefined : { value }),
        (error: unknown) => (meter.refused ? undefined : Promise.reject(error)),
      );
      if (whole) return { ...whole, release };
      uncount();
      turn = this.#takeTurn();
      await turn;
      return { value: await read(new ByteMeter(() => true)), release };
    } catch (error) {
      release();
      throw error;
    }
  }

  /** Resolves when it is the caller's turn to exceed the limit, with the function that ends the turn. */
  #takeTurn(): Promise<() => void> {
    return new Promise((begin) => void this.#unlimited.add(() => new Promise<void>(begin)));
  }
}
