import { InputError } from '../../common/errors.js';
import { fileProblem } from '../../common/files/read-text.js';
import { jsonLine } from '../../common/text/json-line.js';
import type { LineOrigin } from './fleet-tally.js';
import type { LogSink } from './log-sink.js';

export interface LogEntry {
  readonly event: 'start' | 'forward' | 'decision' | 'catalog_check' | 'catalog_drift' | 'summary';
  readonly [key: string]: unknown;
}

/** Stamps entries and writes them as JSON lines. It tells the operator once when that stops working. */
export class AuditLog {
  readonly #sink: LogSink;
  readonly #onWarning: (text: string) => void;
  readonly #origin: LineOrigin;
  #isFailing = false;

  /** Throws an `InputError` unless the first entry can be written. */
  constructor(sink: LogSink, origin: LineOrigin, first: LogEntry, onWarning: (text: string) => void) {
    this.#sink = sink;
    this.#origin = origin;
    this.#onWarning = onWarning;
    try {
      sink.write(lineOf(first, origin));
    } catch (error) {
      sink.close();
      throw new InputError(this.#failureMessage(error), { cause: error });
    }
  }

  /** Whether the entry was written. `fresh` first checks that the log is still in its place. */
  write(entry: LogEntry, { fresh = false } = {}): boolean {
    try {
      if (fresh) this.#sink.refresh();
      this.#sink.write(lineOf(entry, this.#origin));
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing)
        this.#onWarning(`${this.#failureMessage(error)}; calls are refused until it can be`);
      this.#isFailing = true;
    }
    return !this.#isFailing;
  }

  close(): void {
    this.#sink.close();
  }

  #failureMessage(error: unknown): string {
    return `the audit log ${this.#sink.name} cannot be written: ${fileProblem(error)}`;
  }
}

function lineOf(entry: LogEntry, origin: LineOrigin): string {
  return jsonLine({ timestamp: new Date().toISOString(), ...origin, ...entry });
}
