// A run on PostgreSQL over a slow fleet: two workers beside one.
//   --servers 2000 --latency 200 --concurrency 32
import { parseArgs } from 'node:util';
import { runSql, startPostgres } from '../test/support/postgres.js';
import { startCensusFleet } from './support/census-fleet.js';
import { ASSAY, machine, measured, reportTarget, startMeasured } from './support/processes.js';

const { values: flags } = parseArgs({
  options: {
    servers: { type: 'string', default: '2000' },
    latency: { type: 'string', default: '200' },
    concurrency: { type: 'string', default: '32' },
  },
});
const count = Number(flags.servers);
const postgres = await startPostgres();
const fleet = await startCensusFleet({ count, latencyMs: Number(flags.latency) });

async function startWorker(store: string[]) {
  const worker = startMeasured([ASSAY, 'worker', ...store]);
  await new Promise((resolve, reject) => {
    worker.child.stderr.on('data', (chunk) => String(chunk).includes('worker ready') && resolve(undefined));
    worker.done.catch(reject);
  });
  return worker;
}

async function secondsWith(workerCount: number) {
  const database = `workers_${workerCount}`;
  await runSql(postgres.url, `create database ${database}`);
  const store = ['--database-url', postgres.url.replace(/postgres$/, database)];
  const workers = await Promise.all(Array.from({ length: workerCount }, () => startWorker(store)));
  try {
    const pace = ['--allow-private', '--host-rate', '0', '--concurrency', flags.concurrency];
    const run = await measured([
      ASSAY,
      'run',
      '--registry',
      fleet.registryUrl,
      '--workers',
      '--json',
      ...pace,
      ...store,
    ]);
    const { servers, ourFaults } = JSON.parse(run.stdout);
    if (servers !== count || ourFaults > 0) throw new Error(`the run was not whole: ${run.stdout}`);
    console.log(`  ${workerCount} at work: ${run.seconds.toFixed(1)} s`);
    return run.seconds;
  } finally {
    for (const { child } of workers) child.kill();
    await Promise.all(workers.map(({ done }) => done));
  }
}

try {
  console.log(machine());
  const [one, two] = [await secondsWith(1), await secondsWith(2)];
  reportTarget("two workers' time over one's", two / one, { atMost: 0.6 });
} finally {
  fleet.close();
  await postgres.close();
}
