import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { join } from 'node:path/posix';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Behaviour } from '../../scoring/observation/package.js';
import { MEBIBYTE } from '../common/units.js';
import { BehaviourRecord } from './behaviour-record.js';
import type { EchoFinder } from './echoes.js';
import { type LaunchSetting, launch, TRACED_WRAPPERS } from './launch.js';
import { homeOf } from './layout.js';
import { memoryOf, sleepingState } from './processes.js';
import { openRelay } from './relay.js';
import { TraceReader } from './trace.js';
import type { Interruption, SandboxedCommand, SandboxRun } from './types.js';

export const MEMORY_CHECK_MS = 250;
const SLEEP_CHECK_MS = 50;
/** Output that is searched again with the next chunk, for an echo that is split between them. */
const OVERLAP = 512;

const mebibytes = (bytes: number) => `${Number((bytes / MEBIBYTE).toFixed(1))} MiB`;

/** One command in the sandbox: it holds the command to its limits, and records what it does. */
export class WatchedRun implements SandboxRun {
  readonly child: ChildProcessWithoutNullStreams;
  readonly relayOrigin?: Promise<string | null>;
  /** Resolves when nothing of it is left. */
  readonly closed: Promise<void>;
  interruption: Interruption | undefined;
  readonly #record: BehaviourRecord;
  readonly #reader: TraceReader;
  readonly #startedAt = performance.now();
  #outputBytes = 0;
  #lastError = '';

  constructor(command: SandboxedCommand, setting: LaunchSetting, finder: EchoFinder) {
    const { timeoutMs, memoryBytes, outputBytes, traceBytes } = setting.limits;
    const { child, trace } = launch(command, setting);
    this.child = child;
    this.#record = new BehaviourRecord(finder);
    if (command.relayPort !== undefined) this.relayOrigin = openRelay(child);
    for (const stream of [child.stdout, child.stderr]) this.#watchOutput(stream, outputBytes);
    child.stdin.on('error', () => undefined);
    child.on('error', ({ message }) => {
      this.#lastError = message;
    });

    const decoys = new Map(setting.decoys.map((decoy) => [join(homeOf(command), decoy.file), decoy]));
    const reader = new TraceReader(this.#record, decoys, TRACED_WRAPPERS);
    this.#reader = reader;
    let traced = 0;
    trace.setEncoding('latin1').on('data', (text: string) => {
      reader.feed(text);
      traced += text.length;
      if (traced > traceBytes)
        this.#interrupt('trace', `its system calls filled ${mebibytes(traceBytes)} of trace`);
    });

    const deadline = setTimeout(() => this.#interrupt('time', `it ran for ${timeoutMs / 1000} s`), timeoutMs);
    const memoryCheck = setInterval(() => {
      if (memoryOf(String(child.pid)) > memoryBytes)
        this.#interrupt('memory', `it used more than ${mebibytes(memoryBytes)} of memory`);
    }, MEMORY_CHECK_MS);

    this.closed = new Promise((resolve) => {
      child.once('close', () => {
        clearTimeout(deadline);
        clearInterval(memoryCheck);
        reader.end();
        if (!reader.reachedCommand && child.signalCode === null) {
          this.interruption = {
            cause: 'setup',
            message: `the sandbox was not set up: ${this.#lastError.trim()}`,
          };
          this.#record.markIncomplete('the sandbox was not set up');
        }
        resolve();
      });
    });
  }

  async watchFor(ms: number, signal: AbortSignal): Promise<void> {
    const endsAt = performance.now() + ms;
    let before: string | undefined;
    while (performance.now() < endsAt && !signal.aborted) {
      // A wait may have begun as early as the run did.
      const state = sleepingState(String(this.child.pid), endsAt - this.#startedAt);
      if (state !== undefined && state === before && !this.#reader.hasSetTimer) return;
      before = state;
      await sleep(SLEEP_CHECK_MS);
    }
  }

  async finish(): Promise<Behaviour> {
    this.#kill();
    for (const stream of [this.child.stdout, this.child.stderr]) stream.resume();
    await this.closed;
    return this.#record.toBehaviour();
  }

  #watchOutput(stream: Readable, maxBytes: number): void {
    let tail = '';
    // Unlike `on`, this does not start the flow, so a reader that comes later misses nothing.
    stream.prependListener('data', (chunk: Buffer | string) => {
      const text = tail + chunk.toString();
      this.#record.addText(text);
      tail = text.slice(-OVERLAP);
      if (stream === this.child.stderr) this.#lastError = tail;
      this.#outputBytes += Buffer.byteLength(chunk);
      if (this.#outputBytes > maxBytes)
        this.#interrupt('output', `it printed more than ${mebibytes(maxBytes)}`);
    });
  }

  #interrupt(cause: Interruption['cause'], reason: string): void {
    if (this.interruption) return;
    this.interruption = { cause, message: `the sandbox stopped it: ${reason}` };
    this.#record.markIncomplete(this.interruption.message);
    this.#kill();
  }

  #kill(): void {
    const { pid, exitCode, signalCode } = this.child;
    // Once the leader has gone, the watchdog kills the group.
    if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, 'SIGKILL');
  }
}
