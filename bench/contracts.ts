// `assay test` on many slow tools, as a whole process: side by side, beside one at a time.
//   --tools 700 --latency 50
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { startMockServer } from '../test/support/mock-server.js';
import { ASSAY, machine, measured, reportTarget, scratchFolder } from './support/processes.js';

const { values: flags } = parseArgs({
  options: { tools: { type: 'string', default: '700' }, latency: { type: 'string', default: '50' } },
});
const names = Array.from({ length: Number(flags.tools) }, (_, index) => `get_record_${index}`);
const answer = () => sleep(Number(flags.latency), { content: [{ type: 'text', text: '{"id": 1}' }] });
const server = await startMockServer({
  tools: names.map((name) => ({ name, description: 'Returns a record.', inputSchema: { type: 'object' } })),
  calls: Object.fromEntries(names.map((name) => [name, answer])),
});
const path = join(scratchFolder(), 'contracts.yaml');
const contracts = names.map((tool) => ({ tool, expect: { types: { id: 'integer' } } }));
writeFileSync(path, stringify({ server: { url: server.url }, contracts }));

async function secondsWith(...args: string[]) {
  const { stdout, seconds } = await measured([ASSAY, 'test', path, '--json', ...args]);
  if (JSON.parse(stdout).passed !== names.length) throw new Error('not every contract passed');
  return seconds;
}
const [serial, together] = [await secondsWith('--concurrency', '1'), await secondsWith()];
await server.close();

console.log(machine());
console.log(`  one at a time: ${serial.toFixed(1)} s\n  by default: ${together.toFixed(1)} s`);
reportTarget('the default over the serial time', together / serial, { atMost: 0.25 });
