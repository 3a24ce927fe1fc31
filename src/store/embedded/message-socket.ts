import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { deserialize, serialize } from 'node:v8';

/** Structured values over a local socket, a line each. V8's format keeps the dates that JSON would not. */
export class MessageSocket {
  readonly #socket: Socket;
  readonly #lines: AsyncIterator<string>;

  constructor(socket: Socket) {
    const reader = createInterface({ input: socket }).on('error', () => undefined);
    this.#socket = socket.on('error', () => undefined).on('close', () => reader.close());
    this.#lines = reader[Symbol.asyncIterator]();
    if (socket.destroyed) reader.close();
  }

  send(message: unknown): void {
    this.#socket.write(`${serialize(message).toString('base64')}\n`);
  }

  /** The next message, or `undefined` once the other side has gone. */
  async receive<Message>(): Promise<Message | undefined> {
    try {
      const line = await this.#lines.next();
      return line.done ? undefined : deserialize(Buffer.from(line.value, 'base64'));
    } catch {
      return undefined;
    }
  }

  close(): void {
    this.#socket.destroy();
  }
}
