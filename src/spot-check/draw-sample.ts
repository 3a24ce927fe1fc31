import { createHash } from 'node:crypto';
import type { Classification } from '../../classifier/index.js';
import { isHeldOut } from '../../labeled-sets/split.js';
import type { Report } from '../../scoring/report.js';

/** One tool of a stored report. */
export interface SampledTool {
  readonly server: string;
  /** Its place in the report's `tools`. */
  readonly index: number;
  readonly classification: Classification;
}

type Candidate = SampledTool & { readonly rank: string };

/**
 * Stored tools in the order in which to review them: at random, but each label in turn, since plain reads
 * would otherwise fill the sample. It keeps no more than `count` of a label, so any store fits in memory.
 */
export async function drawSample(
  reports: AsyncIterable<Pick<Report, 'name' | 'tools'>>,
  count: number,
  seed: string,
): Promise<SampledTool[]> {
  const open = new Map<string, Candidate[]>();
  const heldOut = new Map<string, Candidate[]>();
  for await (const { name: server, tools } of reports) {
    const byLabel = isHeldOut(server) ? heldOut : open;
    for (const [index, classification] of (tools ?? []).entries()) {
      const label = classification.capabilities[0] ?? classification.effect;
      const rank = createHash('sha256').update(`${seed}\n${server}\n${index}`).digest('hex');
      const candidates = byLabel.get(label) ?? [];
      candidates.push({ server, index, classification, rank });
      byLabel.set(label, candidates.length > 2 * count ? lowestRanked(candidates, count) : candidates);
    }
  }
  // Held-out publishers should stay unread, so they come last, and only a small store's sample has them.
  return [...interleaved(open, count), ...interleaved(heldOut, count)];
}

function lowestRanked(candidates: readonly Candidate[], count: number): Candidate[] {
  return candidates.toSorted((one, other) => (one.rank < other.rank ? -1 : 1)).slice(0, count);
}

function interleaved(byLabel: ReadonlyMap<string, Candidate[]>, count: number): SampledTool[] {
  const queues = [...byLabel.values()].map((candidates) => lowestRanked(candidates, count));
  return Array.from({ length: count }, (_, turn) => queues.flatMap((queue) => queue[turn] ?? [])).flat();
}
