import { setImmediate as yieldToIo } from 'node:timers/promises';
import type { LabelOverride } from '../../../scoring/report.js';
import { type BlobRow, Blobs } from '../../store/blobs.js';
import { historyDigests } from '../../store/packing/history.js';
import { putLists } from '../../store/packing/observation.js';
import { type PackedResults, packResults } from '../../store/runs/pack-results.js';
import type { StoredContext } from '../../store/runs/staging.js';
import { NO_MEMORY } from '../../store/server-memory.js';
import { assess, type Probed, type ServerContext } from '../assess.js';

/** Judging lets replies through this often, so that it does not pass for their latency. */
const SLICE_MS = 5;

/** JSON text crosses to a thread quicker than objects do, and what is judged is then just what is stored. */
export interface Batch {
  readonly runId: number;
  readonly overrides: readonly LabelOverride[];
  readonly servers: readonly (StoredContext & { readonly probed: string })[];
}

/** What a run's owner is told of each result. */
export interface Outcome {
  readonly serverId: number;
  readonly name: string;
  /** Why it moves no published score: `throttled`, or a fault of ours. */
  readonly setAside: string | null;
}

export interface JudgedBatch {
  readonly rows: PackedResults;
  readonly outcomes: readonly Outcome[];
}

export type BlobReader = (digests: string[]) => Promise<BlobRow[]>;

/** Turns what probing found into the rows to save. `read` is asked only for the past of changed servers. */
export async function judgeBatch(batch: Batch, read: BlobReader): Promise<JudgedBatch> {
  const blobs = new Blobs();
  const servers = await inSlices(batch.servers, (server) => {
    const probed: Probed = JSON.parse(server.probed);
    putLists(probed.endpoints, blobs);
    return { probed, context: parseContext(server) };
  });
  await blobs.loadWith(
    read,
    servers.flatMap(({ context }) => historyDigests(context.memory.history)),
  );
  const results = await inSlices(servers, ({ probed, context }) =>
    assess(probed, context, batch.overrides, blobs),
  );
  return {
    rows: packResults(batch.runId, results, blobs),
    outcomes: results.map(({ serverId, report, setAside }) => ({ serverId, name: report.name, setAside })),
  };
}

function parseContext({ listing, memory }: StoredContext): ServerContext {
  return { listing: JSON.parse(listing), memory: memory === null ? NO_MEMORY : JSON.parse(memory) };
}

async function inSlices<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let sliceStart = performance.now();
  for (const item of items) {
    results.push(work(item));
    if (performance.now() - sliceStart < SLICE_MS) continue;
    await yieldToIo();
    sliceStart = performance.now();
  }
  return results;
}
