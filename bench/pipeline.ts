// `npm run bench`: the whole pipeline on a fresh embedded store, beside the official SDK's client.
//   --sizes 2000,20000      the fleets to measure
//   --baseline-up-to 20000  larger fleets are measured without the baseline
//   --rounds 3              turns of each on the smallest fleet, of which the median counts
//   --nights 3              nights to run on the smallest fleet, for the growth of an unchanged night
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
const SPEED_TARGETS: Record<number, number> = { 2000: 0.5, 20000: 0.8 };

const { values: flags } = parseArgs({
  options: {
    sizes: { type: 'string', default: '2000,20000' },
    'baseline-up-to': { type: 'string', default: '20000' },
    rounds: { type: 'string', default: '3' },
    nights: { type: 'string', default: '3' },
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

async function measureSize(count: number, { rounds, nights }: { rounds: number; nights: number }) {
  console.log(`\n${count} servers`);
  const fleet = await startCensusFleet({ count });
  const runs: Measurement[] = [];
  const ratios: number[] = [];
  let dataDir = '';
  try {
    while (runs.length < rounds) {
      dataDir = scratchFolder();
      const ours = await runNight(fleet.registryUrl, dataDir);
      const { statuses, servers, ourFaults } = JSON.parse(ours.stdout);
      if (servers !== count || ourFaults > 0) throw new Error(`the run was not whole: ${ours.stdout}`);
      describe(`assay run (${statuses.live} live)`, count, ours);
      runs.push(ours);
      if (count > Number(flags['baseline-up-to'])) continue;
      const baseline = await measured([BASELINE, fleet.registryUrl, CONCURRENCY]);
      describe(`SDK client (${JSON.parse(baseline.stdout).listed} listed)`, count, baseline);
      ratios.push(baseline.seconds / ours.seconds);
    }
    if (ratios.length > 0) {
      reportTarget("  our rate over the baseline's", median(ratios), { atLeast: SPEED_TARGETS[count] ?? 0 });
    }
    for (let night = 2; night <= nights; night++) {
      const before = storedBytes(dataDir);
      describe(`night ${night}`, count, await runNight(fleet.registryUrl, dataDir));
      reportTarget('  bytes added a server', (storedBytes(dataDir) - before) / count, { atMost: 2000 });
    }
    return {
      count,
      seconds: median(runs.map((run) => run.seconds)),
      peakMb: median(runs.map((run) => run.peakMb)),
    };
  } finally {
    fleet.close();
  }
}

console.log(machine());
const results: Awaited<ReturnType<typeof measureSize>>[] = [];
for (const count of sizes)
  results.push(
    await measureSize(
      count,
      count === sizes[0]
        ? { rounds: Number(flags.rounds), nights: Number(flags.nights) }
        : { rounds: 1, nights: 1 },
    ),
  );

const [small, large] = [10_000, 100_000].map((size) => results.find(({ count }) => count === size));
if (small && large) {
  console.log('\nFrom 10,000 to 100,000 servers');
  reportTarget('  time a server', large.seconds / large.count / (small.seconds / small.count), {
    atMost: 1.2,
  });
  reportTarget('  peak memory, MB', large.peakMb, { atMost: 1500 });
}
