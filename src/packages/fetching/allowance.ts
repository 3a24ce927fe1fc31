import { setMaxListeners } from 'node:events';

import { figure } from '../../common/text/wording.js';
import type { InstallSettings, PackageError } from '../types.js';
import { asPackageError, refused } from './failures.js';

/** Counts the time, bytes and files of one step, and fails it when it passes a limit. */
export class Allowance {
  /** Aborted when the time is up, the caller gives up, or the step has ended. */
  readonly signal: AbortSignal;
  readonly #limits: InstallSettings['limits'];
  readonly #ending = new AbortController();
  readonly #endsAt: number;
  #downloaded = 0;
  #unpacked = 0;
  #files = 0;

  /**
   * Runs a step within the limits, less the time that an earlier one took. It throws the reason of the caller's
   * signal, or else a `PackageError`: anything unforeseen is our fault.
   */
  static async spend<Result>(
    settings: InstallSettings,
    step: (allowance: Allowance) => Promise<Result>,
    spentMs = 0,
  ): Promise<Result> {
    const allowance = new Allowance(settings, spentMs);
    const timer = setTimeout(() => allowance.#timeOut(), settings.limits.timeoutMs - spentMs);
    try {
      allowance.check();
      return await step(allowance);
    } catch (error) {
      allowance.signal.throwIfAborted();
      throw asPackageError(error);
    } finally {
      clearTimeout(timer);
      allowance.#ending.abort();
    }
  }

  private constructor({ limits, signal }: InstallSettings, spentMs: number) {
    this.#limits = limits;
    this.#endsAt = performance.now() + limits.timeoutMs - spentMs;
    this.signal = AbortSignal.any(signal ? [signal, this.#ending.signal] : [this.#ending.signal]);
    setMaxListeners(0, this.signal);
  }

  /** Throws if the step is over. It reads the clock, since a busy loop keeps the timer from firing. */
  check(): void {
    if (performance.now() > this.#endsAt) this.#timeOut();
    this.signal.throwIfAborted();
  }

  /** Ends the rest of the step's work, and fails it with `error`. */
  fail(error: PackageError): never {
    this.#ending.abort(error);
    throw this.signal.reason;
  }

  addDownloaded(bytes: number): void {
    this.#downloaded += bytes;
    this.checkDownload(this.#downloaded);
  }

  /** For a size that is known beforehand. */
  checkDownload(bytes: number): void {
    if (bytes > this.#limits.bytes) this.#exceed('download', this.#limits.bytes, 'bytes');
  }

  /** Counts a file or folder, before it is written. */
  addFile(bytes: number): void {
    this.check();
    this.#unpacked += bytes;
    this.checkUnpacked(this.#unpacked, ++this.#files);
  }

  /** For the totals of a folder that another program fills. */
  checkUnpacked(bytes: number, files: number): void {
    if (bytes > this.#limits.bytes) this.#exceed('unpacked size', this.#limits.bytes, 'bytes');
    if (files > this.#limits.files) this.#exceed('unpacked tree', this.#limits.files, 'files');
  }

  #exceed(what: string, limit: number, unit: string): never {
    this.fail(refused(`its ${what} is over the limit of ${figure(limit)} ${unit}`));
  }

  #timeOut(): void {
    this.#ending.abort(
      refused(`installing took longer than the limit of ${this.#limits.timeoutMs / 1000} s`),
    );
  }
}
