// Peak memory of each command over servers on one host that each send a large inline icon.
//   --servers 40 --megabytes 14 --icon-in tool|server
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startFleet } from '../test/support/fleet.js';
import { ASSAY, machine, measured, reportTarget, scratchFolder } from './support/processes.js';

const MAX_PEAK_MB = 1500;

const { values: flags } = parseArgs({
  options: {
    servers: { type: 'string', default: '40' },
    megabytes: { type: 'string', default: '14' },
    'icon-in': { type: 'string', default: 'tool' },
  },
});
const count = Number(flags.servers);
const image = randomBytes(Number(flags.megabytes) * 750_000).toString('base64');

/** No two are the same, so none is stored once for all. */
function largeServer(index: number) {
  const icons = [{ src: `data:image/png;base64,${image}${index}` }];
  const tool = { name: 'get_weather', description: 'Get the weather.', inputSchema: { type: 'object' } };
  return flags['icon-in'] === 'tool'
    ? { tools: [{ ...tool, icons }] }
    : { serverInfo: { name: 'weather', version: '1.0.0', icons } };
}

const fleet = await startFleet({ count, hosts: 1, server: largeServer });
const folder = scratchFolder();
const [store, backup] = [['--data-dir', join(folder, 'store')], join(folder, 'backup.jsonl')];

async function measure(title: string, args: string[]) {
  const { stdout, peakMb, seconds } = await measured([ASSAY, ...args]);
  reportTarget(`${title} (${seconds.toFixed(0)} s), peak MB`, peakMb, { atMost: MAX_PEAK_MB });
  return stdout;
}

async function night(title: string) {
  const local = ['--allow-private', '--host-rate', '0', '--json'];
  const stdout = await measure(title, ['run', '--registry', fleet.registryUrl, ...local, ...store]);
  const { statuses, ourFaults } = JSON.parse(stdout);
  if (statuses.live !== count || ourFaults > 0) throw new Error(`not all were live: ${stdout}`);
}

try {
  console.log(machine());
  await night('first run');
  await measure('export', ['export', backup, ...store]);
  await measure('import', ['import', backup, '--data-dir', join(folder, 'restored')]);
  await measure('list', ['list', '--json', ...store]);
  fleet.server = () => ({});
  await night('a run after the icons are gone');
  await measure('rescore', ['rescore', '--history', '--json', ...store]);
} finally {
  await fleet.close();
}
