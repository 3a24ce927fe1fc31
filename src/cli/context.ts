import type { Readable, Writable } from 'node:stream';
import picocolors from 'picocolors';
import { jsonLine } from '../common/text/json-line.js';
import type { EarlyJudge } from './process/early-judge.js';
import type { Workload } from './process/tune-engine.js';

export const EXIT = { ok: 0, failed: 1, badInput: 2, unobserved: 3, interrupted: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export type Colors = ReturnType<typeof picocolors.createColors>;
export type OutputStream = Writable & { readonly isTTY?: boolean; readonly columns?: number };

/** The process as a command sees it. Tests pass their own. */
export interface Io {
  readonly stdin: Readable & { readonly isTTY?: boolean };
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Starts listening for Ctrl-C and SIGTERM. Until a command calls it, they end the process at once. */
  readonly interrupted: () => AbortSignal;
  /** Time since the process began, for a command that promises when it ends. */
  readonly uptimeMs?: () => number;
  /** Only a command that has the process to itself gets these. */
  readonly tuneEngine?: (workload: Workload) => void;
  readonly earlyJudge?: EarlyJudge;
}

/** How text for people is laid out. */
export interface Style {
  readonly colors: Colors;
  readonly width: number;
}

const PIPED_WIDTH = 110;

export class Context {
  readonly io: Io;
  readonly style: Style;
  exitCode: ExitCode = EXIT.ok;

  constructor(io: Io) {
    const { NO_COLOR, FORCE_COLOR, TERM } = io.env;
    const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : io.stdout.isTTY === true && TERM !== 'dumb';
    this.io = io;
    this.style = {
      colors: picocolors.createColors(wanted && !NO_COLOR),
      width: io.stdout.columns || PIPED_WIDTH,
    };
  }

  /** The result, for people. */
  print(text: string): void {
    this.io.stdout.write(`${text}\n`);
  }

  /** The result, as one line of JSON. */
  printJson(value: unknown): void {
    this.io.stdout.write(jsonLine(value));
  }

  /** A long result, at the pace of whoever reads it. It ends early when they stop. */
  async stream(pieces: AsyncIterable<string>): Promise<void> {
    const { stdout } = this.io;
    for await (const piece of pieces) {
      const failure = await new Promise((resolve) => stdout.write(piece, resolve));
      if (failure) return;
    }
  }

  /** Progress and warnings, which never go to stdout. */
  note(text: string): void {
    this.io.stderr.write(`${text}\n`);
  }
}
