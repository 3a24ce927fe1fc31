import type { LabelOverride } from '../../../scoring/report.js';
import { type BlobRow, Blobs } from '../../store/blobs.js';
import { historyDigests } from '../../store/packing/history.js';
import { putLists } from '../../store/packing/observation.js';
import { blobsToRenew } from '../../store/packing/report.js';
import { type PackedResults, packResults } from '../../store/runs/pack-results.js';
import type { StoredContext } from '../../store/runs/staging.js';
import { NO_MEMORY } from '../../store/server-memory.js';
import { assess, type Probed, type ServerContext } from '../assessing/assess.js';
import { fillCarried, hasCarried } from '../quiet-night/fill-carried.js';

export interface BatchServer extends StoredContext {
  /** A `Probed` as JSON, so that what is judged is just what is stored. */
  readonly probed: string;
  /** Judging it crashed, so `probed` is a record of that, and its history is kept but not read. */
  readonly crashed?: true;
}

export interface Batch {
  readonly runId: number;
  readonly overrides: readonly LabelOverride[];
  readonly servers: readonly BatchServer[];
}

/** What a run's owner is told of each result. */
export interface ServerOutcome {
  readonly serverId: number;
  readonly name: string;
  /** Why it moves no published score: `throttled`, or a fault of ours. */
  readonly setAside: string | null;
}

export interface JudgedBatch {
  readonly rows: PackedResults;
  readonly outcomes: readonly ServerOutcome[];
}

export type BlobReader = (digests: string[]) => Promise<BlobRow[]>;

/** Turns what probing found into the rows to save. `read` is asked only for the past of changed servers. */
export async function judgeBatch(batch: Batch, read: BlobReader): Promise<JudgedBatch> {
  const blobs = new Blobs();
  const servers = batch.servers.map((server) => {
    const probed: Probed = JSON.parse(server.probed);
    putLists(probed.endpoints, blobs);
    return { probed, context: parseContext(server), crashed: server.crashed };
  });
  await blobs.loadWith(
    read,
    servers.flatMap(({ probed, context: { memory, published }, crashed }) => [
      ...(crashed ? [] : historyDigests(memory.history)),
      ...(memory.lastNight && probed.endpoints.some(hasCarried) ? [memory.lastNight.observation] : []),
      ...(published && !crashed ? blobsToRenew(published.report) : []),
    ]),
  );
  const results = servers.map(({ probed, context, crashed }) => {
    const { listing, memory } = context;
    const endpoints = probed.endpoints.map((endpoint) => fillCarried(endpoint, memory.lastNight, blobs));
    if (!crashed) return assess({ ...probed, endpoints }, context, batch.overrides, blobs);
    const result = assess(probed, { listing, memory: { ...memory, history: null } }, [], blobs);
    // `failed` would count it as a silent host, and a few of those hold the whole run.
    return { ...result, memory: { ...memory, lastNight: undefined }, failed: false };
  });
  return {
    rows: packResults(batch.runId, results, blobs),
    outcomes: results.map((result, index) => ({
      serverId: result.serverId,
      name: servers[index]?.context.listing.name ?? '',
      setAside: 'setAside' in result ? result.setAside : null,
    })),
  };
}

function parseContext({ listing, memory, published }: StoredContext): ServerContext {
  return {
    listing: JSON.parse(listing),
    memory: memory === null ? NO_MEMORY : JSON.parse(memory),
    published: published ? JSON.parse(published) : undefined,
  };
}
