import type { Report } from '../../../scoring/report.js';
import { startWorkerProcess } from '../../common/process/start-worker.js';
import type { Batch, BlobReader, JudgedBatch } from './judge-batch.js';
import type { FromJudge, Replay, ToJudge } from './judge-worker.js';

const IDLE_MS = 60_000;

/** Judging threw, ran out of memory or took too long. Any other error is not the batch's doing. */
export class JudgeCrash extends Error {}

/**
 * A child process that judges one batch at a time. A thread would not do: V8 can abort the whole process when
 * a thread's heap is full. It ends when it fails or has long been idle, and never holds its parent open.
 */
export class JudgeProcess {
  ended = false;
  readonly #child = startWorkerProcess('judge-worker', import.meta.url);
  readonly #exited = new Promise<string>((resolve) => {
    this.#child.on('error', (error) => resolve(error.message));
    this.#child.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
  });
  /** Settles the wait for the next message with the reason why none will come. */
  #interrupt: (reason: string) => void = () => undefined;
  readonly #ready = this.#nextMessage();
  #idle: NodeJS.Timeout | undefined;

  constructor() {
    void this.#exited.then((how) => {
      this.ended = true;
      this.#interrupt(`its process ended (${how}), as it does when out of memory`);
    });
    this.#rest();
  }

  judge(work: Batch, timeLimitMs: number, read: BlobReader): Promise<JudgedBatch>;
  judge(work: Replay, timeLimitMs: number): Promise<Report[]>;
  async judge(work: Batch | Replay, timeLimitMs: number, read?: BlobReader) {
    clearTimeout(this.#idle);
    this.#child.ref();
    try {
      if (!('ready' in (await this.#ready)))
        throw new Error(`the judging process did not start: ${await this.#exited}`);
      let reply = await this.#ask(work, timeLimitMs);
      if (read && 'wanted' in reply)
        reply = await this.#ask({ blobs: await read(reply.wanted) }, timeLimitMs);
      if ('judged' in reply) return reply.judged;
      throw new JudgeCrash('failed' in reply ? reply.failed : 'it answered out of turn');
    } catch (error) {
      this.end();
      throw error;
    } finally {
      this.#rest();
    }
  }

  end(): void {
    this.ended = true;
    this.#child.kill('SIGKILL');
  }

  #rest(): void {
    this.#child.unref();
    this.#child.channel?.unref();
    this.#idle = setTimeout(() => this.end(), IDLE_MS).unref();
  }

  async #ask(message: ToJudge, timeLimitMs: number): Promise<FromJudge> {
    if (this.ended) return { failed: 'its process had ended' };
    const timer = setTimeout(
      () => this.#interrupt(`it took over ${timeLimitMs / 1000} seconds`),
      timeLimitMs,
    );
    // A message that can't be sent shows as the process's exit.
    this.#child.send(message, () => undefined);
    return this.#nextMessage().finally(() => clearTimeout(timer));
  }

  #nextMessage(): Promise<FromJudge> {
    return new Promise((resolve) => {
      this.#child.once('message', resolve);
      this.#interrupt = (failed) => resolve({ failed });
    });
  }
}
