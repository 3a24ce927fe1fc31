import type { JsonObject } from '../../../json/values.js';
import type { Deadline, NetError } from '../../net/index.js';
import { isReply, lacksId, parseMessages, repeatsId } from '../json-rpc.js';
import type { Outgoing } from './outgoing.js';
import type { TransportListener } from './transport.js';

export interface Received {
  readonly reply: JsonObject;
  readonly size: number;
}

interface Waiter {
  readonly sent: Outgoing;
  resolve(received: Received): void;
  reject(error: NetError): void;
}

/** Matches replies to requests where all arrive on one stream: stdio, and HTTP+SSE. */
export class SharedChannel {
  readonly #listener: TransportListener;
  readonly #waiters = new Set<Waiter>();
  #closure: NetError | undefined;

  constructor(listener: TransportListener) {
    this.#listener = listener;
  }

  /** The oldest method that awaits its reply. */
  get serving(): string | null {
    const [oldest] = this.#waiters;
    return oldest?.sent.method || null;
  }

  throwIfClosed(): void {
    if (this.#closure) throw this.#closure;
  }

  /** Starts listening for a reply, which may come before its request is known to be delivered. */
  expect(sent: Outgoing): { within(deadline: Deadline): Promise<Received>; forget(): void } {
    let forget = () => false;
    const received = new Promise<Received>((resolve, reject) => {
      const waiter = { sent, resolve, reject };
      this.#waiters.add(waiter);
      forget = () => this.#waiters.delete(waiter);
    });
    // A failure before anyone waits is reported when they do.
    received.catch(() => undefined);
    return { within: (deadline) => deadline.race(received).finally(() => deadline.end()), forget };
  }

  /** Whether the text held a message. Throws past the caps on JSON. */
  receive(text: string): boolean {
    const { messages } = parseMessages(text);
    for (const message of messages) {
      const waiter = isReply(message) ? this.#waiterFor(message) : undefined;
      if (waiter) {
        this.#waiters.delete(waiter);
        waiter.resolve({ reply: message, size: text.length });
      } else this.#listener.onMessage(message, this.serving);
    }
    return messages.length > 0;
  }

  /** Fails the requests that are waiting; later ones may still be answered. */
  failWaiting(error: NetError): void {
    for (const waiter of this.#waiters) waiter.reject(error);
    this.#waiters.clear();
  }

  /** Returns `false` if it was closed already. */
  close(error: NetError): boolean {
    if (this.#closure) return false;
    this.#closure = error;
    this.failWaiting(error);
    return true;
  }

  #waiterFor(reply: JsonObject): Waiter | undefined {
    const waiters = [...this.#waiters];
    if (!lacksId(reply)) {
      const exact = waiters.find(({ sent }) => sent.message.id === reply.id);
      return exact ?? waiters.find(({ sent }) => repeatsId(reply, sent.message.id));
    }
    // Without an id it may as well answer a notification, so it is matched only to a malformed message.
    return waiters.find(({ sent }) => sent.raw);
  }
}
