import { SingleBar } from 'cli-progress';
import { counted, figure } from '../../common/text/wording.js';
import type { RunProgress } from '../../pipeline/run-options.js';
import type { Context, OutputStream } from '../context.js';

/** How often progress is printed when stderr is not a terminal. */
const LOG_INTERVAL_MS = 15_000;
const CLEAR_LINE = '\r\u001B[K';

/** Shows a run's progress on stderr. */
export class ProgressDisplay {
  readonly #context: Context;
  readonly #stream: OutputStream;
  #bar: SingleBar | undefined;
  #start: { readonly at: number; readonly done: number } | undefined;
  #loggedAt = Date.now();

  constructor(context: Context) {
    this.#context = context;
    this.#stream = context.io.stderr;
  }

  update(progress: RunProgress): void {
    if (progress.phase === 'probe') this.#showProbing(progress.done, progress.total);
    else if (progress.phase === 'sync')
      this.status(`Reading the registry: ${counted(progress.listings, 'listing')}`);
    else this.status('Publishing');
  }

  /** A line that the next one replaces. */
  status(line: string): void {
    if (this.#stream.isTTY) {
      this.stop();
      this.#context.writeStderr(line);
    } else if (Date.now() - this.#loggedAt >= LOG_INTERVAL_MS) {
      this.#loggedAt = Date.now();
      this.#context.note(line);
    }
  }

  notice(message: string): void {
    if (this.#stream.isTTY) this.#stream.write(CLEAR_LINE);
    this.#context.warn(message);
  }

  stop(): void {
    this.#bar?.stop();
    this.#bar = undefined;
    if (this.#stream.isTTY) this.#stream.write(CLEAR_LINE);
  }

  #showProbing(done: number, total: number): void {
    this.#start ??= { at: Date.now(), done };
    const finished = done - this.#start.done;
    const left =
      finished > 0 ? `, ${duration(((Date.now() - this.#start.at) / finished) * (total - done))} left` : '';
    const status = `${figure(done)} of ${counted(total, 'server')}${left}`;
    if (!this.#stream.isTTY) {
      this.status(`Probing: ${status}`);
      return;
    }
    if (!this.#bar) {
      // Wrapping stays on: turned off, it would stay off in the terminal of a killed run.
      const layout = { barsize: 30, barCompleteChar: '█', barIncompleteChar: '░', linewrap: true };
      const format = 'Probing {bar} {status}';
      this.#bar = new SingleBar({
        ...layout,
        format,
        stream: this.#stream,
        clearOnComplete: true,
        gracefulExit: false,
      });
      this.#bar.start(total, done, { status });
    }
    this.#bar.update(done, { status });
  }
}

export function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
