// `assay check` on a healthy local server, as a whole process, beside the MCP Inspector's CLI listing its tools.
//   --rounds 15
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { startEverything } from '../test/support/sdk-servers.js';
import { ASSAY, machine, measured, median, reportTarget } from './support/processes.js';

const INSPECTOR = createRequire(import.meta.url).resolve('@modelcontextprotocol/inspector-cli/build/cli.js');
const WARM_UP_ROUNDS = 2;

const { values: flags } = parseArgs({ options: { rounds: { type: 'string', default: '15' } } });
const server = await startEverything();
// The Inspector looks for its own package.json from the working folder.
process.chdir(dirname(INSPECTOR));

const commands = {
  'assay check': [ASSAY, 'check', server.url],
  'Inspector CLI, tools/list': [INSPECTOR, '--cli', server.url, '--method', 'tools/list'],
};
const seconds = Object.keys(commands).map((): number[] => []);
for (let round = -WARM_UP_ROUNDS; round < Number(flags.rounds); round++) {
  for (const [index, args] of Object.values(commands).entries()) {
    const { stdout, seconds: taken } = await measured(args);
    if (!stdout.includes('echo')) throw new Error(`${args.join(' ')} did not list the tools:\n${stdout}`);
    if (round >= 0) seconds[index].push(taken);
  }
}
await server.close();

console.log(machine());
const medians = seconds.map(median);
for (const [index, title] of Object.keys(commands).entries())
  console.log(`  ${title}: ${(medians[index] * 1000).toFixed(0)} ms`);
reportTarget("our time over the Inspector's", medians[0] / medians[1], { atMost: 0.6 });
