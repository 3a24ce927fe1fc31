// `npm run bench`: the whole pipeline on a fresh embedded store, beside the official SDK's client.
//   --sizes 20000           the fleets to measure
//   --baseline-up-to 20000  larger fleets are measured without the baseline
//   --rounds 3              turns of each, of which the median counts
// Each round is a first night, and a second with a fifth of the lists changed. An unchanged night ends the last.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { startCensusFleet } from './support/census-fleet.js';
import {
  ASSAY,
  type Measurement,
  machine,
  measured,
  median,
  reportTarget,
  scratchFolder,
} from './support/processes.js';

const BASELINE = fileURLToPath(new URL('./pipeline/baseline.mjs', import.meta.url));
const CONCURRENCY = '64';
/** At 100,000 listings, 58% are remote and one host has 15% of those. It is asked ten times a second. */
const HOURS_A_REQUEST = (100_000 * 0.58 * 0.15) / 10 / 3600;

const { values: flags } = parseArgs({
  options: {
    sizes: { type: 'string', default: '20000' },
    'baseline-up-to': { type: 'string', default: '20000' },
    rounds: { type: 'string', default: '3' },
  },
});
const sizes = flags.sizes.split(',').map(Number);

function runNight(registryUrl: string, dataDir: string) {
  const options = [
    '--allow-private',
    '--host-rate',
    '0',
    '--concurrency',
    CONCURRENCY,
    '--data-dir',
    dataDir,
  ];
  return measured([ASSAY, 'run', '--registry', registryUrl, '--json', ...options]);
}

/** The tables and their indexes, without the write-ahead log. */
function storedBytes(dataDir: string) {
  const base = join(dataDir, 'db', 'base');
  return readdirSync(base, { recursive: true, encoding: 'utf8' }).reduce(
    (sum, name) => sum + statSync(join(base, name)).size,
    0,
  );
}

function describe(title: string, count: number, { seconds, cpuSeconds, peakMb }: Measurement) {
  const rate = `${(count / seconds).toFixed(0)} servers/s`;
  console.log(
    `  ${title}: ${seconds.toFixed(1)} s, ${rate}, ${cpuSeconds.toFixed(1)} s CPU, ${peakMb.toFixed(0)} MB at peak`,
  );
}

type Fleet = Awaited<ReturnType<typeof startCensusFleet>>;

/** One run of ours, and the baseline's on the same lists. */
async function measureNight(title: string, fleet: Fleet, count: number, dataDir: string) {
  const ours = await runNight(fleet.registryUrl, dataDir);
  const { statuses, servers, ourFaults } = JSON.parse(ours.stdout);
  if (servers !== count || ourFaults > 0) throw new Error(`the run was not whole: ${ours.stdout}`);
  describe(`${title} (${statuses.live} live)`, count, ours);
  const requests = await fleet.nextNight({ changes: false });
  if (count > Number(flags['baseline-up-to'])) return { ...ours, requests, ratio: undefined };
  const baseline = await measured([BASELINE, fleet.registryUrl, CONCURRENCY]);
  describe(`SDK client (${JSON.parse(baseline.stdout).listed} listed)`, count, baseline);
  return { ...ours, requests, ratio: baseline.seconds / ours.seconds };
}

type Night = Awaited<ReturnType<typeof measureNight>>;

function reportRate(title: string, nights: Night[], atLeast: number) {
  const ratios = nights.flatMap(({ ratio }) => ratio ?? []);
  if (ratios.length > 0) reportTarget(`  ${title} over the baseline's rate`, median(ratios), { atLeast });
}

async function measureSize(count: number) {
  console.log(`
${count} servers`);
  const fleet = await startCensusFleet({ count });
  const [first, changed]: Night[][] = [[], []];
  let dataDir = '';
  try {
    while (first.length < Number(flags.rounds)) {
      dataDir = scratchFolder();
      await fleet.nextNight({ changes: false });
      first.push(await measureNight('a first night', fleet, count, dataDir));
      await fleet.nextNight({ changes: true });
      changed.push(await measureNight('a fifth changed', fleet, count, dataDir));
    }
    const before = storedBytes(dataDir);
    describe('an unchanged night', count, await runNight(fleet.registryUrl, dataDir));
    reportTarget('  bytes that it adds a server', (storedBytes(dataDir) - before) / count, { atMost: 2000 });
  } finally {
    fleet.close();
  }
  reportRate('a first night', first, 0.8);
  reportRate('a night with a fifth changed', changed, 1);
  const [full, usual] = [first[0].requests, changed[0].requests];
  reportTarget(`  requests to an unchanged server, of ${full.unchangedServer}`, usual.unchangedServer, {
    atMost: 4,
  });
  const [fullHours, usualHours] = [full, usual].map(({ busiestHost }) => busiestHost * HOURS_A_REQUEST);
  console.log(`  estimated hours of a first night at 100,000 servers: ${fullHours.toFixed(2)}`);
  reportTarget('  estimated hours of a usual night', usualHours, { atMost: 1.25 });
  const peakMb = Math.max(...[...first, ...changed].map((night) => night.peakMb));
  if (count >= 100_000) reportTarget('  peak memory, MB', peakMb, { atMost: 1024 });
  return { count, seconds: median(first.map(({ seconds }) => seconds)) };
}

console.log(machine());
const results: Awaited<ReturnType<typeof measureSize>>[] = [];
for (const count of sizes) results.push(await measureSize(count));

const [small, large] = [10_000, 100_000].map((size) => results.find(({ count }) => count === size));
if (small && large) {
  const growth = large.seconds / large.count / (small.seconds / small.count);
  reportTarget('\nTime a server, 100,000 over 10,000', growth, { atMost: 1.2 });
}
