// Two nights of `run --packages` over loopback packages, and remotes beside a slow package.
//   --packages 200 --remotes 200
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { type NpmPackage, startNpmRegistry } from '../examples/hosting/npm-registry.js';
import { EXAMPLE_PACKAGES } from '../examples/packages/index.js';
import { startFleet } from '../test/support/fleet.js';
import { registryRow } from '../test/support/mock-registry.js';
import { ASSAY, machine, measured, reportTarget, scratchFolder } from './support/processes.js';

const SLOW_DOWNLOAD_MS = 20_000;

const { values: flags } = parseArgs({
  options: { packages: { type: 'string', default: '200' }, remotes: { type: 'string', default: '200' } },
});
const folder = scratchFolder();
const { npm: plain } = EXAMPLE_PACKAGES[0];
const packages: NpmPackage[] = Array.from({ length: Number(flags.packages) }, (_, index) => ({
  ...plain,
  name: `@example/package-${index}`,
  dependencies: { '@example/shared': '^1.0.0' },
}));
const slow: NpmPackage = { ...plain, name: '@example/slow', beforeDownload: () => sleep(SLOW_DOWNLOAD_MS) };
const npm = await startNpmRegistry([...packages, slow, { name: '@example/shared' }]);
const fleet = await startFleet({ count: Number(flags.remotes), latencyMs: 50 });

const remoteRows = Array.from({ length: Number(flags.remotes) }, (_, index) => fleet.rowOf(index));

function rowOf({ name: identifier, version }: NpmPackage) {
  const listed = [{ registryType: 'npm', identifier, version, transport: { type: 'stdio' } }];
  return registryRow(`com.${identifier.slice(1)}`, { packages: listed });
}

async function night(name: string, rows: unknown[], started: number) {
  const [registry, store] = [join(folder, `${name}.json`), join(folder, name)];
  writeFileSync(registry, JSON.stringify(rows));
  npm.requests.length = 0;
  const run = await measured([
    ...[ASSAY, 'run', '--registry', registry, '--data-dir', store, '--json', '--allow-private'],
    ...['--host-rate', '0', '--packages', '--npm-registry', npm.url, '--cache-dir', `${store}-cache`],
  ]);
  if (JSON.parse(run.stdout).packages.started !== started) throw new Error(`not whole: ${run.stdout}`);
  return { ...run, downloads: npm.requests.filter(({ path }) => path.endsWith('.tgz')).length };
}

async function packageNight(title: string) {
  const { seconds, cpuSeconds, downloads } = await night('nights', packages.map(rowOf), packages.length);
  console.log(
    `  ${title}: ${seconds.toFixed(1)} s, ${cpuSeconds.toFixed(1)} s of our own CPU, ${downloads} downloads`,
  );
  return seconds;
}

/** From the start of the command to the last request that any remote gets. */
async function secondsToLastRemote(name: string, withPackages: NpmPackage[]) {
  const startedAt = performance.now();
  let lastAt = startedAt;
  fleet.onRequest = () => {
    lastAt = performance.now();
  };
  const run = await night(name, [...withPackages.map(rowOf), ...remoteRows], withPackages.length);
  const seconds = (lastAt - startedAt) / 1000;
  console.log(
    `  ${name}: remotes done after ${seconds.toFixed(1)} s, the run after ${run.seconds.toFixed(1)} s`,
  );
  return seconds;
}

try {
  console.log(machine());
  const [first, second] = [await packageNight('first night'), await packageNight('second night')];
  reportTarget("the second night's time over the first's", second / first, { atMost: 0.1 });
  const alone = await secondsToLastRemote('alone', []);
  const beside = await secondsToLastRemote('beside-a-slow-package', [slow]);
  // The margin is for the machine's noise. Waiting for the package would give several times as much.
  reportTarget("the remotes' time beside a slow package, over alone", beside / alone, { atMost: 1.5 });
} finally {
  await npm.close();
  await fleet.close();
}
