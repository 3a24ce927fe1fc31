import type { LabelOverride } from '../../scoring/report.js';
import { readBlobs, splitByBytes } from '../store/blobs.js';
import { withRetries } from '../store/errors.js';
import { historyDigests } from '../store/packing/history.js';
import type { Run } from '../store/runs/runs.js';
import { serverContexts, stageResults } from '../store/runs/staging.js';
import { markFailedOnce } from '../store/runs/targets.js';
import type { ServerMemory } from '../store/server-memory.js';
import type { Store } from '../store/store.js';
import type { Probed } from './assessing/assess.js';
import { type JudgedBatch, judgeResults, type ServerOutcome, startJudge } from './judging/index.js';

/** With the time that a batch takes, these keep a result unsaved for under a second. */
const GATHER_MS = 150;
const BATCH_SIZE = 50;

export interface RecorderOptions {
  readonly overrides: readonly LabelOverride[];
  readonly onSaved?: (outcomes: readonly ServerOutcome[]) => void;
}

interface WaitingResult {
  readonly serverId: number;
  /** A `Probed`, as JSON. */
  readonly probed: string;
  readonly release: () => void;
}

/** Judges and saves a run's results in batches, as they come. When it falls behind, probing waits. */
export class Recorder {
  readonly #store: Store;
  readonly #run: Pick<Run, 'id' | 'sourceId'>;
  readonly #options: RecorderOptions;
  readonly #waiting: WaitingResult[] = [];
  readonly #failedOnce: number[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** The next results are judged while the last are saved. Neither promise rejects. */
  #judged: Promise<void> = Promise.resolve();
  #saved: Promise<void> = Promise.resolve();
  /** Set while a batch waits its turn. It will take every result that has come by then. */
  #nextTurn: Promise<void> | undefined;
  /** After the first failure, nothing more is judged or saved. */
  #failure: { readonly error: unknown } | undefined;

  constructor(store: Store, run: Pick<Run, 'id' | 'sourceId'>, options: RecorderOptions) {
    this.#store = store;
    this.#run = run;
    this.#options = options;
    startJudge();
  }

  /** Calls `release` when the result is saved, or never will be. */
  async record(probed: Probed, release: () => void = () => undefined): Promise<void> {
    this.#waiting.push({ serverId: probed.serverId, probed: JSON.stringify(probed), release });
    this.#saveSoon();
    if (this.#waiting.length < BATCH_SIZE) return;
    this.#saveNow();
    await this.#nextTurn;
  }

  deferToSecondTry(serverId: number): void {
    this.#failedOnce.push(serverId);
    this.#saveSoon();
  }

  /** Resolves when everything so far is saved. */
  async flush(): Promise<void> {
    this.#saveNow();
    await this.#judged;
    await this.#saved;
    if (this.#failure) throw this.#failure.error;
  }

  #saveSoon(): void {
    this.#timer ??= setTimeout(() => this.#saveNow(), GATHER_MS);
    if (this.#failure) throw this.#failure.error;
  }

  #saveNow(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#nextTurn) return;
    this.#nextTurn = this.#judged;
    this.#judged = this.#judged.then(async () => {
      this.#nextTurn = undefined;
      const [results, failedOnce] = [this.#waiting.splice(0), this.#failedOnce.splice(0)];
      await this.#unlessFailed(async () => {
        await withRetries(() => markFailedOnce(this.#store, this.#run.id, failedOnce));
        if (results.length > 0) await this.#judgeAndSave(results);
      });
      const releases = results.map(({ release }) => release);
      void this.#saved.then(() => {
        for (const release of releases) release();
      });
    });
  }

  async #unlessFailed(work: () => Promise<void>): Promise<void> {
    if (this.#failure) return;
    await work().catch((error: unknown) => (this.#failure ??= { error }));
  }

  /** Resolves when the last of the results is being saved. */
  async #judgeAndSave(results: readonly WaitingResult[]): Promise<void> {
    const store = this.#store;
    const ids = results.map(({ serverId }) => serverId);
    const contexts = await withRetries(() => serverContexts(store, this.#run, ids));
    const servers = results.map(({ serverId, probed }) => {
      const context = contexts.get(serverId);
      if (!context) throw new Error(`server ${serverId} has no listing in the run's source`);
      return { ...context, probed };
    });
    // A server that is small tonight may have a large past, which judging reads.
    const parts = await withRetries(() =>
      splitByBytes(store.db, servers, ({ listing, memory, probed }) => ({
        bytes: listing.length + probed.length,
        digests: memory === null ? [] : digestsOfPast(JSON.parse(memory)),
      })),
    );
    for (const part of parts) {
      const batch = { runId: this.#run.id, overrides: this.#options.overrides, servers: part };
      const judged = await judgeResults(batch, (digests) => withRetries(() => readBlobs(store.db, digests)));
      await this.#saved;
      if (this.#failure) return;
      this.#saved = this.#unlessFailed(() => this.#save(judged));
    }
  }

  async #save({ rows, outcomes }: JudgedBatch): Promise<void> {
    const saved = await withRetries(() => stageResults(this.#store, this.#run.id, rows));
    this.#options.onSaved?.(outcomes.filter(({ serverId }) => saved.has(serverId)));
  }
}

function digestsOfPast({ history, lastNight }: ServerMemory): string[] {
  return [...historyDigests(history), ...(lastNight?.visits.length ? [lastNight.observation] : [])];
}
