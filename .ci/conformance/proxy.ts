// Runs the suite's server scenarios against real servers, directly and through the proxy, and compares each check.
// Usage: proxy.ts SUITE_COMMAND... (`run --proxy` supplies it). It fails if a check fares worse through the proxy.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import {
  startEverything,
  startLegacySdkServer,
  startModernSdkServer,
} from '../../test/support/sdk-servers.js';
import { addLegacyFixtures, addModernFixtures } from './fixtures.mjs';

const SERVERS = [
  { name: 'server-everything', revision: '2025-11-25', start: () => startEverything() },
  { name: 'SDK 1', revision: '2025-11-25', start: () => startLegacySdkServer({ extend: addLegacyFixtures }) },
  { name: 'SDK 2', revision: '2026-07-28', start: () => startModernSdkServer({ extend: addModernFixtures }) },
];
const checksSchema = z.array(
  z.object({ id: z.string(), status: z.string(), errorMessage: z.string().nullish() }),
);
type Checks = z.infer<typeof checksSchema>;

const [program = '', ...suiteArgs] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'assay-conformance-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

for (const { name, revision, start } of SERVERS) {
  const server = await start();
  const direct = await runSuite(server.url, revision);
  const proxied = await throughProxy(server.url, (url) => runSuite(url, revision));
  await server.close();
  console.log(`${name}, ${revision}`);
  const differing = [...direct].filter(([scenario, checks]) =>
    report(scenario, checks, proxied.get(scenario)),
  );
  const passing = [...direct.values()].filter((checks) => checks.every(({ status }) => status !== 'FAILURE'));
  console.log(
    `  ${direct.size - differing.length} of ${direct.size} scenarios are the same; the server alone passes ${passing.length}`,
  );
}

async function throughProxy<Result>(
  upstream: string,
  use: (url: string) => Promise<Result>,
): Promise<Result> {
  const flags = ['--upstream', upstream, '--port', '0', '--json', '--audit-log', join(folder, 'audit.jsonl')];
  const proxy = spawn(process.execPath, ['bin/assay.js', 'proxy', ...flags], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    for await (const line of createInterface(proxy.stdout)) return await use(JSON.parse(line).url);
    throw new Error('the proxy did not start: run `npm run build` first');
  } finally {
    proxy.kill();
  }
}

/** The checks of each scenario. The suite's exit code says only that some failed. */
async function runSuite(url: string, revision: string): Promise<Map<string, Checks>> {
  const output = mkdtempSync(join(folder, 'run-'));
  const flags = ['--url', url, '--suite', 'all', '--spec-version', revision, '--output-dir', output];
  await once(spawn(program, [...suiteArgs, 'server', ...flags], { stdio: 'ignore' }), 'close');
  const runs = readdirSync(output).sort();
  if (runs.length === 0) throw new Error(`the suite ran no scenario against ${url}`);
  return new Map(
    runs.map((run) => [
      run.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ''),
      checksSchema.parse(JSON.parse(readFileSync(join(output, run, 'checks.json'), 'utf8'))),
    ]),
  );
}

/** Prints the checks that differ, and says whether any does. */
function report(scenario: string, direct: Checks, proxied: Checks = []): boolean {
  const count = (checks: Checks, id: string, status: string) =>
    checks.filter((check) => check.id === id && check.status === status).length;
  let differs = false;
  for (const id of new Set([...direct, ...proxied].map((check) => check.id))) {
    const change = (status: string) => count(proxied, id, status) - count(direct, id, status);
    if (['SUCCESS', 'WARNING', 'FAILURE'].every((status) => change(status) === 0)) continue;
    differs = true;
    const isWorse =
      change('SUCCESS') < 0 || change('FAILURE') > 0 || change('FAILURE') + change('WARNING') > 0;
    if (isWorse) process.exitCode = 1;
    const why = (isWorse ? proxied : direct).find((check) => check.id === id && check.errorMessage);
    console.log(
      `  ${isWorse ? 'WORSE' : 'better'} through the proxy: ${scenario}, ${id}: ${why?.errorMessage ?? ''}`,
    );
  }
  return differs;
}
