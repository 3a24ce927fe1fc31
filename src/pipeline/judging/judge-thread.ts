import { once } from 'node:events';
import PQueue from 'p-queue';
import { startWorker } from '../../common/process/start-worker.js';
import type { Batch, BlobReader, JudgedBatch } from './judge-batch.js';
import type { FromJudge, ToJudge } from './messages.js';

const IDLE_MS = 60_000;

/** A thread that judges batches. It ends when it fails or has long been idle, and never holds the process open. */
export class JudgeThread {
  state: 'starting' | 'ready' | 'ended' = 'starting';
  readonly started: Promise<void>;
  readonly #worker = startWorker('judge-worker', import.meta.url);
  readonly #turns = new PQueue({ concurrency: 1 });
  readonly #idle = setTimeout(() => this.#turns.pending === 0 && this.end(), IDLE_MS).unref();

  constructor() {
    this.#worker.on('error', () => this.end());
    this.started = once(this.#worker, 'message').then(
      () => {
        if (this.state === 'starting') this.state = 'ready';
        this.#worker.unref();
      },
      () => undefined,
    );
  }

  judge(batch: Batch, read: BlobReader): Promise<JudgedBatch> {
    return this.#turns.add(async () => {
      if (this.state !== 'ready') throw new Error('the judging thread is not running');
      this.#worker.ref();
      try {
        let reply = await this.#ask({ batch });
        if ('wanted' in reply) reply = await this.#ask({ blobs: await read(reply.wanted) });
        if ('judged' in reply) return reply.judged;
        throw new Error('the judging thread answered out of turn');
      } catch (error) {
        this.end();
        throw error;
      } finally {
        this.#worker.unref();
        this.#idle.refresh();
      }
    });
  }

  end(): void {
    this.state = 'ended';
    void this.#worker.terminate();
  }

  async #ask(message: ToJudge): Promise<FromJudge> {
    this.#worker.postMessage(message);
    const [reply] = await once(this.#worker, 'message');
    return reply;
  }
}
