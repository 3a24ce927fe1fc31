import { InputError } from '../../common/errors.js';
import { fileProblem } from '../../common/files/read-text.js';
import { jsonLine } from '../../common/text/json-line.js';
import type { LineOrigin } from './fleet-tally.js';
import type { LogSink } from './log-sink.js';

/** Each kind of line, with what it holds. */
export const LOG_EVENTS = {
  start: 'The version, the upstream server and the rules in force.',
  forward: '`tool` and `attempt`. It is written before the call is sent, so that a crash leaves a trace.',
  decision:
    '`method`, `tool`, `decision` (`allow`, `block`, `retry` or `rewrite`), `latency_ms`, `attempt`, `reason` and `warnings`.',
  catalog_check: 'A comparison with the lock: `trigger` and `status` (`clean`, `drifted` or `unchecked`).',
  catalog_drift:
    'A changed tool: `tool`, `kind` (`definition_changed`, `withdrawn` or `added`), `level` and `refused`.',
  summary:
    "One session's counts, and `drift_detected`, which is `null` unless the server was watched to the end.",
} as const;

export interface LogEntry {
  readonly event: keyof typeof LOG_EVENTS;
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
