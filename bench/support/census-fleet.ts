import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { readCorpusLines } from '../../test/support/corpus.js';
import { censusBehaviour, startFleet } from '../../test/support/fleet.js';

const SELF = fileURLToPath(import.meta.url);
const MAX_HOSTS = 2000;
const SERVERS_A_HOST = 5;

/**
 * Starts, in a process of its own, `count` remote servers with the public registry's mix of statuses, 30% of
 * them on two hosts. Each live one serves a real tool list, marked so that no two are stored as one.
 */
export async function startCensusFleet({ count, latencyMs = 0 }: { count: number; latencyMs?: number }) {
  const child = fork(SELF, [JSON.stringify({ count, latencyMs })]);
  const failed = once(child, 'exit').then(() => Promise.reject(new Error('the fleet did not start')));
  const [registryUrl] = await Promise.race([once(child, 'message'), failed]);
  return { registryUrl, close: () => child.kill() };
}

/** The real tool lists. Where the corpus's source dropped a schema, an empty one stands in, as clients need one. */
export function realToolLists() {
  return readCorpusLines('tools.jsonl').map(({ tools }) =>
    tools.map((tool: object) => ({ inputSchema: { type: 'object' }, ...tool })),
  );
}

export function toolListOf(lists: object[][], index: number) {
  const [first, ...rest] = lists[index % lists.length];
  return [{ ...first, _meta: { 'com.example/server': index } }, ...rest];
}

if (process.argv[1] === SELF) {
  const { count, latencyMs } = JSON.parse(process.argv[2]);
  const lists = realToolLists();
  const hosts = Math.min(MAX_HOSTS, Math.ceil(count / SERVERS_A_HOST)) + 2;
  const fleet = await startFleet({
    count,
    hosts,
    latencyMs,
    hostOf: (index: number) =>
      index % 10 < 3 ? Math.floor(index / 10) % 2 : 2 + (Math.floor(index / 7) % (hosts - 2)),
    server: (index: number) => ({
      behaviour: censusBehaviour(index),
      sessions: index % 2 === 0,
      tools: toolListOf(lists, index),
    }),
  });
  process.on('disconnect', () => process.exit());
  process.send?.(fleet.registryUrl);
}
