import type { Readable, Writable } from 'node:stream';
import picocolors from 'picocolors';
import { codeOf } from '../common/errors.js';
import { fileProblem } from '../common/files/read-text.js';
import { jsonLine } from '../common/text/json-line.js';
import { escapeCiCommands, visibleLine } from '../common/text/visible-text.js';
import type { Environment } from '../net/index.js';
import type { EarlyJudge } from './process/early-judge.js';

export const EXIT = { ok: 0, failed: 1, badInput: 2, unobserved: 3, interrupted: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export type Colors = ReturnType<typeof picocolors.createColors>;
export type OutputStream = Writable & { readonly isTTY?: boolean; readonly columns?: number };

/** The process as a command sees it. Tests pass their own. */
export interface Io {
  readonly stdin: Readable & { readonly isTTY?: boolean };
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  readonly env: Environment;
  /** Starts listening for Ctrl-C and SIGTERM. Until a command calls it, they end the process at once. */
  readonly interrupted: () => AbortSignal;
  /** Time since the process began. The audit's time limit includes start-up. */
  readonly uptimeMs?: () => number;
  /** False when a command runs inside another program, such as a test. */
  readonly ownsProcess?: boolean;
  readonly earlyJudge?: EarlyJudge;
}

/** How text for people is laid out. */
export interface Style {
  readonly colors: Colors;
  readonly width: number;
}

export interface JsonFlag {
  readonly json?: boolean;
}

const PIPED_WIDTH = 110;
const MAX_WARNING_LENGTH = 1000;
/** Errors that mean the reader has stopped, as in `assay list | head`. */
const READER_GONE = ['EPIPE', 'ECONNRESET'];

/** What a command prints through. It escapes CI commands in all text, and reports a failed write. */
export class Context {
  readonly io: Io;
  readonly style: Style;
  exitCode: ExitCode = EXIT.ok;
  #stdout: 'open' | 'closed' | 'failed' = 'open';
  #lastWrite: Promise<void> = Promise.resolve();

  constructor(io: Io) {
    const { NO_COLOR, FORCE_COLOR, TERM } = io.env;
    const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : io.stdout.isTTY === true && TERM !== 'dumb';
    this.io = io;
    this.style = {
      colors: picocolors.createColors(wanted && !NO_COLOR),
      width: io.stdout.columns || PIPED_WIDTH,
    };
    io.stdout.on('error', (error) => this.#stopWriting(error));
    // Losing the log is no reason to stop working, and there is nowhere left to report it.
    io.stderr.on('error', () => undefined);
  }

  /** Writes whole lines to stdout. */
  write(text: string): void {
    if (this.#stdout !== 'open') return;
    this.#lastWrite = new Promise((resolve) => {
      this.io.stdout.write(escapeCiCommands(text), (error) => resolve(this.#stopWriting(error)));
    });
  }

  print(text: string): void {
    this.write(`${text}\n`);
  }

  printJson(value: unknown): void {
    this.write(jsonLine(value));
  }

  /** Prints a result as JSON if `--json` was given, and otherwise as `render` lays it out. */
  printResult<Result>(
    { json }: JsonFlag,
    result: Result,
    render: (result: Result, style: Style) => string,
  ): void {
    if (json) this.printJson(result);
    else this.print(render(result, this.style));
  }

  /** Writes a long result at the reader's pace, and stops when stdout does. Each piece is whole lines. */
  async stream(pieces: AsyncIterable<string>): Promise<void> {
    for await (const piece of pieces) {
      this.write(piece);
      await this.#lastWrite;
      if (this.#stdout !== 'open') return;
    }
  }

  writeStderr(text: string): void {
    this.io.stderr.write(escapeCiCommands(text));
  }

  /** Prints our own text to stderr. */
  note(text: string): void {
    this.writeStderr(`${text}\n`);
  }

  /** Prints a one-line message to stderr. It may quote a server. */
  readonly warn = (message: string): void => this.note(`assay: ${visibleLine(message, MAX_WARNING_LENGTH)}`);

  /** Waits for stdout, and gives the exit code: 2 if the output was cut short. */
  async finish(): Promise<ExitCode> {
    await this.#lastWrite;
    return this.#stdout === 'failed' ? EXIT.badInput : this.exitCode;
  }

  #stopWriting(error: Error | null | undefined): void {
    if (!error || this.#stdout !== 'open') return;
    this.#stdout = READER_GONE.includes(codeOf(error) ?? '') ? 'closed' : 'failed';
    if (this.#stdout === 'failed') this.warn(`cannot write to standard output: ${fileProblem(error)}`);
  }
}
