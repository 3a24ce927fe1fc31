// Measures a dry run of rescoring on an embedded store that grows through each size. Run `npm run build`
// first, and set ASSAY_CORPUS: npx tsx bench/rescore.ts
//   --sizes 10000,100000  the stores to measure
//   --models 1700         servers that are really probed; 1,700 take in every real tool list
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { openStore } from '../src/store/open-store.js';
import type { Store } from '../src/store/store.js';
import { addCopies, observeModels } from './rescore/seed.js';
import { machine, measured, reportTarget, scratchFolder } from './support/processes.js';

const PASS = fileURLToPath(new URL('./rescore/pass.mjs', import.meta.url));
const MAX_TIMES_READING = 30;
const MAX_MEMORY_GROWTH = 1.2;

const { values: flags } = parseArgs({
  options: {
    sizes: { type: 'string', default: '10000,100000' },
    models: { type: 'string', default: '1700' },
  },
});
const sizes = flags.sizes
  .split(',')
  .map(Number)
  .sort((one, other) => one - other);
if (![...sizes, Number(flags.models)].every((count) => Number.isInteger(count) && count > 0)) {
  throw new Error('--sizes and --models take whole numbers');
}
const dataDir = scratchFolder();

/** The embedded store allows one process at a time. */
async function whileOpen<Result>(work: (store: Store) => Promise<Result>) {
  const store = await openStore({ dataDir });
  return work(store).finally(() => store.close());
}

async function measurePass(kind: string, count: number) {
  const { stdout, peakMb } = await measured([PASS, kind, dataDir]);
  const { seconds, cpuSeconds, examined, changed = 0, errors = 0 } = JSON.parse(stdout);
  if (examined !== count || changed + errors > 0) throw new Error(`the pass was not whole: ${stdout}`);
  const times = `${seconds.toFixed(1)} s, ${cpuSeconds.toFixed(1)} s CPU, ${(count / seconds).toFixed(0)} servers/s`;
  console.log(`  ${kind}: ${times}, ${peakMb.toFixed(0)} MB at peak`);
  return { seconds, peakMb };
}

console.log(machine());
const models = await whileOpen((store) => observeModels(store, Math.min(Number(flags.models), sizes[0])));
const peaks = [];
for (const [index, count] of sizes.entries()) {
  console.log(`\n${count} servers`);
  await whileOpen((store) => addCopies(store, models, sizes[index - 1] ?? models.length, count));
  const reading = await measurePass('read', count);
  const dryRun = await measurePass('rescore', count);
  reportTarget('  time over that of reading and parsing', dryRun.seconds / reading.seconds, {
    atMost: MAX_TIMES_READING,
  });
  peaks.push(dryRun.peakMb);
}
if (sizes.length > 1) {
  reportTarget(
    `\nPeak memory at ${sizes.at(-1)} over that at ${sizes[0]}`,
    peaks[peaks.length - 1] / peaks[0],
    {
      atMost: MAX_MEMORY_GROWTH,
    },
  );
}
