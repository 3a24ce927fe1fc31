import type { JsonObject } from '../../../json/values.js';
import { DEFAULT_TIMEOUT_MS, Deadline, failureOfError, NetError, netError } from '../../net/index.js';
import { messageTooLarge } from '../limits.js';
import { watchSecrets } from '../target-secrets.js';
import type { StdioTarget } from '../types.js';
import { LineSplitter } from './line-splitter.js';
import { outgoing } from './outgoing.js';
import { ServerProcess, type StartOptions } from './server-process.js';
import { SharedChannel } from './shared-channel.js';
import type { MessageExchange, SendOptions, Transport, TransportListener } from './transport.js';
import { whenDrained } from './when-drained.js';

/** Starts a command and speaks to it in lines of JSON. */
export class StdioTransport implements Transport {
  readonly kind = 'stdio';
  readonly #listener: TransportListener;
  readonly #channel: SharedChannel;
  readonly #process: ServerProcess;
  readonly #lines = new LineSplitter();

  constructor(target: StdioTarget, listener: TransportListener, options: StartOptions = {}) {
    this.#listener = listener;
    this.#channel = new SharedChannel(listener);
    this.#process = new ServerProcess(target, options, watchSecrets(target).redact);
    this.#process.child.stdout.on('data', (chunk: Buffer) => this.#read(chunk));
    this.#process.child.stderr.on('data', (text: string) => listener.onStderr?.(text));
    void this.#process.ended.then((error) => {
      if (this.#channel.close(error)) listener.onClose?.(error);
    });
  }

  async send(message: JsonObject | string, options: SendOptions = {}): Promise<MessageExchange> {
    this.#channel.throwIfClosed();
    options.signal?.throwIfAborted();
    const sent = outgoing(message, options);
    const { stdin } = this.#process.child;
    const deadline = new Deadline(options.timeoutMs ?? DEFAULT_TIMEOUT_MS, [options.signal]);
    const expected = sent.awaitsReply ? this.#channel.expect(sent) : undefined;
    try {
      for (let wait = whenDrained(stdin); wait; wait = whenDrained(stdin)) await deadline.race(wait);
      stdin.write(`${sent.body.replace(/[\r\n]/g, ' ')}\n`);
      return { ...(await expected?.within(deadline)), elapsedMs: deadline.elapsedMs() };
    } catch (error) {
      const { cause, detail } = failureOfError(error);
      throw cause === 'timeout' ? netError(cause, this.#process.explain(detail)) : error;
    } finally {
      deadline.end();
      expected?.forget();
    }
  }

  async close(): Promise<void> {
    this.#channel.close(netError('internal', 'the connection was closed'));
    await this.#process.stop();
  }

  #read(chunk: Buffer): void {
    for (const line of this.#lines.feed(chunk)) {
      if (line) this.#receive(line.toString().trim());
      else this.#channel.failWaiting(messageTooLarge('a line'));
    }
    const { stdout, exitCode, signalCode } = this.#process.child;
    // The pipe of a process that has exited is closed soon, so its last output is read at once.
    const ready = (exitCode ?? signalCode) === null ? this.#listener.whenReady?.() : undefined;
    if (!ready) return;
    stdout.pause();
    void ready.then(() => stdout.resume());
  }

  #receive(line: string): void {
    try {
      if (line === '' || this.#channel.receive(line)) return;
      this.#listener.onDeviation?.('stdout_noise', this.#channel.serving ?? '', line);
    } catch (error) {
      this.#channel.failWaiting(new NetError(failureOfError(error)));
    }
  }
}
