import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { median } from '../../src/common/median.js';
import { readCorpusLines } from '../../test/support/corpus.js';
import { censusBehaviour, startFleet } from '../../test/support/fleet.js';

const SELF = fileURLToPath(import.meta.url);
const MAX_HOSTS = 2000;
const SERVERS_A_HOST = 5;
const CHANGING_ONE_IN = 5;

export interface RequestCounts {
  /** The median over the live servers that issue sessions and did not change. */
  readonly unchangedServer: number;
  /** The mean over the servers of the busiest host. */
  readonly busiestHost: number;
}

/**
 * Starts, in a process of its own, `count` remote servers with the public registry's mix of statuses, 30% of
 * them on two hosts. Each live one serves a real tool list, with each tool marked so that no cache knows it.
 */
export async function startCensusFleet({ count, latencyMs = 0 }: { count: number; latencyMs?: number }) {
  const child = fork(SELF, [JSON.stringify({ count, latencyMs })]);
  const failed = once(child, 'exit').then(() => Promise.reject(new Error('the fleet did not start')));
  const [registryUrl] = await Promise.race([once(child, 'message'), failed]);
  /** Starts a night, on which a fifth of the lists have changed or none. Gives the requests of the night before. */
  async function nextNight({ changes }: { changes: boolean }): Promise<RequestCounts> {
    child.send({ changes });
    return (await once(child, 'message'))[0];
  }
  return { registryUrl, nextNight, close: () => child.kill() };
}

/** The real tool lists. Where the corpus's source dropped a schema, an empty one stands in, as clients need one. */
function realToolLists() {
  return readCorpusLines('tools.jsonl').map(({ tools }) =>
    tools.map((tool: object) => ({ inputSchema: { type: 'object' }, ...tool })),
  );
}

/** `version` changes a number in the first tool's description, as most real changes do. */
function toolListOf(lists: { description?: string }[][], index: number, version = 0) {
  return lists[index % lists.length].map((tool, place) => ({
    ...tool,
    description: `${tool.description ?? ''} (${index}.${place === 0 ? version : 0})`,
  }));
}

if (process.argv[1] === SELF) {
  const { count, latencyMs } = JSON.parse(process.argv[2]);
  const lists = realToolLists();
  const hosts = Math.min(MAX_HOSTS, Math.ceil(count / SERVERS_A_HOST)) + 2;
  const hostOf = (index: number) =>
    index % 10 < 3 ? Math.floor(index / 10) % 2 : 2 + (Math.floor(index / 7) % (hosts - 2));
  // Divided by a prime first, so that neither the host nor the sessions decide which servers change together.
  const turnOf = (index: number) => Math.floor(index / 11) % CHANGING_ONE_IN;
  let changingNights = 0;
  const versionOf = (index: number, nights = changingNights) =>
    Math.floor((nights + turnOf(index)) / CHANGING_ONE_IN);
  const fleet = await startFleet({
    count,
    hosts,
    latencyMs,
    hostOf,
    server: (index: number) => ({
      behaviour: censusBehaviour(index),
      sessions: index % 2 === 0,
      methods: { 'tools/list': () => ({ tools: toolListOf(lists, index, versionOf(index)) }) },
    }),
  });
  process.on('message', ({ changes }: { changes: boolean }) => {
    const requestsTo = (isCounted: (index: number) => boolean) =>
      [...fleet.requestCounts].filter((_, index) => isCounted(index));
    const isUnchanged = (index: number) =>
      versionOf(index) === versionOf(index, Math.max(0, changingNights - 1));
    const busiest = requestsTo((index) => hostOf(index) === 0);
    const counts: RequestCounts = {
      unchangedServer: median(
        requestsTo((index) => censusBehaviour(index) === 'live' && index % 2 === 0 && isUnchanged(index)),
      ),
      busiestHost: busiest.reduce((sum, requests) => sum + requests, 0) / busiest.length,
    };
    fleet.resetCounts();
    if (changes) changingNights++;
    process.send?.(counts);
  });
  process.on('disconnect', () => process.exit());
  process.send?.(fleet.registryUrl);
}
