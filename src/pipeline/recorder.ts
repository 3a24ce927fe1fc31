import { setImmediate as yieldToIo } from 'node:timers/promises';
import type { LabelOverride } from '../../scoring/report.js';
import { Blobs } from '../store/blobs.js';
import { withRetries } from '../store/errors.js';
import { historyDigests } from '../store/packing/history.js';
import { putLists } from '../store/packing/observation.js';
import type { Run } from '../store/runs/runs.js';
import { type RunResult, serverContexts, stageResults } from '../store/runs/staging.js';
import { markFailedOnce } from '../store/runs/targets.js';
import type { Store } from '../store/store.js';
import { assess, type Probed } from './assess.js';

/** With the time that a batch takes, this keeps a result unsaved for well under a second. */
const GATHER_MS = 150;
const BATCH_SIZE = 100;
/** Judging lets replies through this often, so that it does not pass for their latency. */
const JUDGING_SLICE_MS = 5;

export interface RecorderOptions {
  readonly overrides: readonly LabelOverride[];
  readonly onSaved?: (results: readonly RunResult[]) => void;
}

/** Judges and saves a run's results in batches, as they come. When it falls behind, probing waits. */
export class Recorder {
  readonly #store: Store;
  readonly #run: Pick<Run, 'id' | 'sourceId'>;
  readonly #options: RecorderOptions;
  readonly #probed: Probed[] = [];
  readonly #failedOnce: number[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** Batches are saved one after another. Once one has failed for good, so does everything after it. */
  #saved: Promise<void> = Promise.resolve();
  #failure: { readonly error: unknown } | undefined;

  constructor(store: Store, run: Pick<Run, 'id' | 'sourceId'>, options: RecorderOptions) {
    this.#store = store;
    this.#run = run;
    this.#options = options;
  }

  async record(probed: Probed): Promise<void> {
    this.#probed.push(probed);
    this.#saveSoon();
    if (this.#probed.length < BATCH_SIZE) return;
    const earlier = this.#saved;
    this.#saveNow();
    await earlier;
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
    this.#saved = this.#saved.then(async () => {
      const failedOnce = this.#failedOnce.splice(0);
      const batch = this.#probed.splice(0);
      await withRetries(() => markFailedOnce(this.#store, this.#run.id, failedOnce));
      if (batch.length > 0) await this.#save(batch);
    });
    this.#saved.catch((error: unknown) => {
      this.#failure = { error };
    });
  }

  async #save(batch: readonly Probed[]): Promise<void> {
    const store = this.#store;
    const ids = batch.map(({ serverId }) => serverId);
    const contexts = await withRetries(() => serverContexts(store, this.#run, ids));
    const blobs = new Blobs();
    await inSlices(batch, ({ endpoints }) => putLists(endpoints, blobs));
    const past = [...contexts.values()].flatMap(({ memory }) => historyDigests(memory.history));
    await withRetries(() => blobs.load(store.db, past));

    const results = await inSlices(batch, (probed) => {
      const context = contexts.get(probed.serverId);
      if (!context) throw new Error(`server ${probed.serverId} has no listing in the run's source`);
      return assess(probed, context, this.#options.overrides, blobs);
    });
    const saved = await withRetries(() => stageResults(store, this.#run.id, results, blobs));
    this.#options.onSaved?.(results.filter(({ serverId }) => saved.has(serverId)));
  }
}

async function inSlices<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let sliceStart = performance.now();
  for (const item of items) {
    results.push(work(item));
    if (performance.now() - sliceStart < JUDGING_SLICE_MS) continue;
    await yieldToIo();
    sliceStart = performance.now();
  }
  return results;
}
