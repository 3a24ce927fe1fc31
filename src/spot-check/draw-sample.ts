import { createHash } from 'node:crypto';
import type { Classification } from '../../classifier/index.js';
import { isHeldOut } from '../../labeled-sets/split.js';
import type { Report } from '../../scoring/report.js';

/** One tool of a stored report. */
export interface Draw {
  readonly server: string;
  /** Its place in the report's `tools`. */
  readonly index: number;
  readonly classification: Classification;
}

type Ticket = Draw & { readonly lot: string };

/**
 * Stored tools in the order in which to review them: at random, but each label in turn, since plain reads
 * would otherwise fill the sample. It keeps no more than `count` of a label, so any store fits in memory.
 */
export async function drawSample(
  reports: AsyncIterable<Pick<Report, 'name' | 'tools'>>,
  count: number,
  seed: string,
): Promise<Draw[]> {
  const open = new Map<string, Ticket[]>();
  const heldOut = new Map<string, Ticket[]>();
  for await (const { name: server, tools } of reports) {
    const byLabel = isHeldOut(server) ? heldOut : open;
    for (const [index, classification] of (tools ?? []).entries()) {
      const label = classification.capabilities[0] ?? classification.effect;
      const lot = createHash('sha256').update(`${seed}\n${server}\n${index}`).digest('hex');
      const tickets = byLabel.get(label) ?? [];
      tickets.push({ server, index, classification, lot });
      byLabel.set(label, tickets.length > 2 * count ? firstLots(tickets, count) : tickets);
    }
  }
  // Reading a held-out publisher's labels spends the test set, so those only fill up a small store's sample.
  return [...inTurns(open, count), ...inTurns(heldOut, count)];
}

function firstLots(tickets: readonly Ticket[], count: number): Ticket[] {
  return tickets.toSorted((one, other) => (one.lot < other.lot ? -1 : 1)).slice(0, count);
}

function inTurns(byLabel: ReadonlyMap<string, Ticket[]>, count: number): Draw[] {
  const queues = [...byLabel.values()].map((tickets) => firstLots(tickets, count));
  return Array.from({ length: count }, (_, turn) => queues.flatMap((queue) => queue[turn] ?? [])).flat();
}
