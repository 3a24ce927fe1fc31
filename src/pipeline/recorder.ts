import type { LabelOverride } from '../../scoring/report.js';
import { readBlobs } from '../store/blobs.js';
import { withRetries } from '../store/errors.js';
import type { Run } from '../store/runs/runs.js';
import { serverContexts, stageResults } from '../store/runs/staging.js';
import { markFailedOnce } from '../store/runs/targets.js';
import type { Store } from '../store/store.js';
import type { Probed } from './assess.js';
import { type JudgedBatch, judgeResults, type Outcome, prepareToJudgeMany } from './judging/index.js';

/** With the time that a batch takes, these keep a result unsaved for under a second. */
const GATHER_MS = 150;
const BATCH_SIZE = 50;
/** After this many results, a thread for judging is worth its start. */
const MANY_RESULTS = 50;

export interface RecorderOptions {
  readonly overrides: readonly LabelOverride[];
  readonly onSaved?: (outcomes: readonly Outcome[]) => void;
}

/** Judges and saves a run's results in batches, as they come. When it falls behind, probing waits. */
export class Recorder {
  readonly #store: Store;
  readonly #run: Pick<Run, 'id' | 'sourceId'>;
  readonly #options: RecorderOptions;
  readonly #probed: Probed[] = [];
  readonly #failedOnce: number[] = [];
  #recorded = 0;
  #timer: NodeJS.Timeout | undefined;
  /** The next batch is judged while the last is saved. Once one has failed for good, so does all after it. */
  #judged: Promise<JudgedBatch | null> = Promise.resolve(null);
  #saved: Promise<void> = Promise.resolve();
  /** Set while a batch waits its turn. It will take every result that has come by then. */
  #nextTurn: Promise<unknown> | undefined;
  #failure: { readonly error: unknown } | undefined;

  constructor(store: Store, run: Pick<Run, 'id' | 'sourceId'>, options: RecorderOptions) {
    this.#store = store;
    this.#run = run;
    this.#options = options;
  }

  async record(probed: Probed): Promise<void> {
    if (++this.#recorded % MANY_RESULTS === 0) prepareToJudgeMany();
    this.#probed.push(probed);
    this.#saveSoon();
    if (this.#probed.length < BATCH_SIZE) return;
    this.#saveNow();
    await this.#nextTurn;
  }

  deferToSecondTry(serverId: number): void {
    this.#failedOnce.push(serverId);
    this.#saveSoon();
  }

  /** Resolves when everything so far is saved. */
  flush(): Promise<void> {
    this.#saveNow();
    return this.#saved;
  }

  #saveSoon(): void {
    if (this.#failure) throw this.#failure.error;
    this.#timer ??= setTimeout(() => this.#saveNow(), GATHER_MS);
  }

  #saveNow(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#nextTurn) return;
    const earlier = this.#saved;
    this.#nextTurn = this.#judged;
    this.#judged = this.#judged.then(async () => {
      this.#nextTurn = undefined;
      const batch = await this.#judge(this.#probed.splice(0));
      await earlier;
      return batch;
    });
    this.#saved = this.#judged.then((batch) => this.#save(batch));
    this.#saved.catch((error: unknown) => {
      this.#failure = { error };
    });
  }

  async #judge(batch: readonly Probed[]): Promise<JudgedBatch | null> {
    if (batch.length === 0) return null;
    const store = this.#store;
    const ids = batch.map(({ serverId }) => serverId);
    const contexts = await withRetries(() => serverContexts(store, this.#run, ids));
    const servers = batch.map((probed) => {
      const context = contexts.get(probed.serverId);
      if (!context) throw new Error(`server ${probed.serverId} has no listing in the run's source`);
      return { ...context, probed: JSON.stringify(probed) };
    });
    return judgeResults({ runId: this.#run.id, overrides: this.#options.overrides, servers }, (digests) =>
      withRetries(() => readBlobs(store.db, digests)),
    );
  }

  async #save(batch: JudgedBatch | null): Promise<void> {
    const failedOnce = this.#failedOnce.splice(0);
    await withRetries(() => markFailedOnce(this.#store, this.#run.id, failedOnce));
    if (!batch) return;
    const saved = await withRetries(() => stageResults(this.#store, this.#run.id, batch.rows));
    this.#options.onSaved?.(batch.outcomes.filter(({ serverId }) => saved.has(serverId)));
  }
}
