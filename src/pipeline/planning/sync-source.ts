import { type Catalog, type CatalogProblem, openCatalog } from '../../catalog/index.js';
import { UnobservableError } from '../../common/errors.js';
import { DAY_MS } from '../../common/units.js';
import { withRetries } from '../../store/errors.js';
import { finishSync, type StoredSource, saveListings } from '../../store/listings.js';
import type { Store } from '../../store/store.js';
import type { RunOptions } from '../run-options.js';

/** Only a full sync shows a row that vanished without being marked deleted. */
const FULL_SYNC_INTERVAL_MS = 7 * DAY_MS;
/** Covers rows that change while we page, and a registry whose clock is behind ours. */
const SYNC_OVERLAP_MS = 10 * 60 * 1000;
const MAX_PROBLEMS_NAMED = 20;

export interface SyncResult {
  readonly mode: 'full' | 'incremental';
  /** The listings read. */
  readonly listings: number;
  readonly badRows: number;
  readonly delisted: number;
  /** Set when the sync broke off. What it had read is kept, and nobody is delisted. */
  readonly error?: string;
}

/** Brings a source's stored listings up to date. */
export async function syncSource(
  store: Store,
  registry: string,
  source: StoredSource,
  options: RunOptions,
): Promise<SyncResult> {
  const startedAt = new Date();
  const fullIsDue =
    !source.fullSyncAt || startedAt.getTime() - source.fullSyncAt.getTime() > FULL_SYNC_INTERVAL_MS;
  const updatedSince = fullIsDue ? undefined : (source.syncedThrough ?? undefined);
  const seen = new SeenRows(options.onNotice);
  const catalog = openCatalog(registry, {
    updatedSince,
    signal: options.signal,
    contact: options.contact,
    env: options.env,
    onProblem: (problem) => seen.addProblem(problem),
    onRetry: ({ cause, waitMs }) =>
      options.onNotice?.(`registry: ${cause}; trying again in ${Math.ceil(waitMs / 1000)} s`),
  });
  const wasFull = catalog.kind === 'file' || updatedSince === undefined;
  const result = () =>
    ({ mode: wasFull ? 'full' : 'incremental', listings: seen.present.size, badRows: seen.badRows }) as const;

  try {
    await readPages(store, source, catalog, seen, options);
  } catch (error) {
    if (!(error instanceof UnobservableError) || options.signal?.aborted) throw error;
    return { ...result(), delisted: 0, error: error.message };
  }

  // A row without a name could be anybody's, and an empty registry is likelier a fault than the truth.
  const provesAbsence = wasFull && !seen.hasNamelessProblem && seen.present.size > 0;
  const mark = Math.min(seen.latestUpdate, startedAt.getTime() - SYNC_OVERLAP_MS);
  const delisted = await withRetries(() =>
    finishSync(store, source.id, {
      at: startedAt,
      syncedThrough: Number.isFinite(mark) ? new Date(mark) : source.syncedThrough,
      wasFull,
      deleted: [...seen.deleted],
      present: provesAbsence ? [...seen.present, ...seen.unreadable] : null,
    }),
  );
  return { ...result(), delisted };
}

async function readPages(
  store: Store,
  source: StoredSource,
  catalog: Catalog,
  seen: SeenRows,
  options: RunOptions,
) {
  // Each page is saved while the next is fetched.
  let saving: Promise<void> = Promise.resolve();
  try {
    for await (const page of catalog.pages()) {
      options.signal?.throwIfAborted();
      for (const { listing } of page) seen.add(listing);
      const listed = page.filter(({ listing }) => listing.status !== 'deleted');
      await saving;
      saving = withRetries(() => saveListings(store, source.id, listed));
      saving.catch(() => undefined);
      options.onProgress?.({ phase: 'sync', listings: seen.present.size });
    }
  } finally {
    await saving;
  }
}

class SeenRows {
  readonly present = new Set<string>();
  readonly deleted = new Set<string>();
  readonly unreadable = new Set<string>();
  readonly #onNotice: RunOptions['onNotice'];
  badRows = 0;
  hasNamelessProblem = false;
  /** By the registry's clock. */
  latestUpdate = Number.NEGATIVE_INFINITY;

  constructor(onNotice: RunOptions['onNotice']) {
    this.#onNotice = onNotice;
  }

  add({ name, status, updatedAt }: { name: string; status: string; updatedAt?: string }): void {
    const [into, outOf] = status === 'deleted' ? [this.deleted, this.present] : [this.present, this.deleted];
    into.add(name);
    outOf.delete(name);
    const updated = Date.parse(updatedAt ?? '');
    if (updated > this.latestUpdate) this.latestUpdate = updated;
  }

  addProblem({ where, message, name }: CatalogProblem): void {
    if (name === undefined) this.hasNamelessProblem = true;
    else this.unreadable.add(name);
    this.badRows++;
    if (this.badRows <= MAX_PROBLEMS_NAMED) this.#onNotice?.(`skipped a row: ${where}: ${message}`);
    if (this.badRows === MAX_PROBLEMS_NAMED + 1) this.#onNotice?.('further bad rows are counted, not named');
  }
}
