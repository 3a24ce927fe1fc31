// Measures the guard proxy, with a lock file and an audit log, beside a plain pass-through proxy:
// npx tsx bench/proxy.ts [--latency-calls N] [--memory-calls N] [--assay PATH] [--only sdk|bare|long]
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { openAgent } from './proxy/agent.js';
import { ASSAY, machine, measured, median, reportTarget, scratchFolder } from './support/processes.js';

const MAX_LATENCY_RATIO = 1.5;
const MAX_SCREENING_RATIO = 1.6;
const MAX_MEMORY_RATIO = 1.1;
/** The routes take turns of this many calls, so that a busy moment falls on all of them. */
const TURN = 50;
const MEMORY_SAMPLES = 10;
const CALLS_AT_ONCE = 8;
const SERVERS: Record<string, string> = {
  sdk: 'a server on the official SDK',
  bare: 'a server that does nothing',
  long: 'a server that returns 4 KB, read for credentials and orders',
};

const { values: flags } = parseArgs({
  options: {
    'latency-calls': { type: 'string', default: '10000' },
    'memory-calls': { type: 'string', default: '100000' },
    only: { type: 'string' },
    assay: { type: 'string', default: ASSAY },
  },
});
const [latencyCalls, memoryCalls] = (['latency-calls', 'memory-calls'] as const).map((name) => {
  if (!/^[1-9]\d*$/.test(flags[name])) throw new Error(`--${name} must be a whole number above 0`);
  return Number(flags[name]);
});
if (flags.only && !(flags.only in SERVERS)) throw new Error('--only must be sdk, bare or long');
const beside = (name: string) => fileURLToPath(new URL(`./proxy/${name}`, import.meta.url));
const folder = scratchFolder();
const children: ChildProcess[] = [];

console.log(machine());
try {
  for (const kind of flags.only ? [flags.only] : Object.keys(SERVERS)) await measureLatency(kind);
  if (!flags.only) await measureMemory();
} finally {
  for (const child of children) child.kill();
}

/** Starts a program that prints its URL. */
async function start(args: string[]) {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, NO_PROXY: '*' },
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  children.push(child);
  for await (const line of createInterface(child.stdout as Readable))
    return { child, url: JSON.parse(line).url };
  throw new Error(`${args.join(' ')} did not start`);
}

async function startGuarded(kind: string, nodeArgs: string[] = []) {
  const server = await start(['--import', 'tsx', beside('server.ts'), kind]);
  const [lock, log] = ['lock.json', 'jsonl'].map((ending) => join(folder, `${children.length}.${ending}`));
  await measured([flags.assay, 'lock', server.url, '--lock', lock]);
  const rules = ['--lock', lock, '--audit-log', log, '--require-check'];
  if (kind === 'long') {
    const policy = join(folder, 'results.json');
    writeFileSync(policy, JSON.stringify({ results: { secrets: 'redact', orders: 'block' } }));
    rules.push('--policy', policy);
  }
  const guard = await start([
    ...nodeArgs,
    flags.assay,
    'proxy',
    '--upstream',
    server.url,
    '--port',
    '0',
    '--json',
    ...rules,
  ]);
  return { server, guard };
}

async function measureLatency(kind: string) {
  const { server, guard } = await startGuarded(kind);
  const plain = await start([beside('plain-proxy.mjs'), server.url]);
  const agents = await Promise.all([server, plain, guard].map(({ url }) => openAgent(url)));
  const times = agents.map((): number[] => []);
  // The first half warms the compilers up, and is dropped.
  while (times[0].length < 2 * latencyCalls) {
    for (const [index, agent] of agents.entries()) {
      for (let count = 0; count < TURN; count++) times[index].push(await agent.call());
    }
  }
  await Promise.all(agents.map((agent) => agent.close()));
  const [direct, piped, guarded] = times.map((each) => median(each.slice(-latencyCalls)));
  console.log(
    `Median of ${latencyCalls} calls to ${SERVERS[kind]}, in ms: direct ${direct.toFixed(3)}, plain ${piped.toFixed(3)}, guard ${guarded.toFixed(3)}`,
  );
  reportTarget('Guard over plain proxy', guarded / piped, {
    atMost: kind === 'long' ? MAX_SCREENING_RATIO : MAX_LATENCY_RATIO,
  });
}

async function measureMemory() {
  const { guard } = await startGuarded('bare', [
    '--expose-gc',
    '--import',
    new URL('./proxy/report-memory.mjs', import.meta.url).href,
  ]);
  const agent = await openAgent(guard.url);
  const samples = [];
  for (let sample = 1, calls = 0; sample <= MEMORY_SAMPLES; sample++) {
    const keepCalling = async () => {
      while (calls < (memoryCalls * sample) / MEMORY_SAMPLES) {
        calls++;
        await agent.call();
      }
    };
    await Promise.all(Array.from({ length: CALLS_AT_ONCE }, keepCalling));
    guard.child.send('report');
    const [{ heldMb, residentMb }] = await once(guard.child, 'message');
    samples.push(heldMb);
    console.log(`After ${calls} calls: ${heldMb.toFixed(1)} MB held, ${residentMb.toFixed(0)} MB resident`);
  }
  await agent.close();
  // Compiled code is still being added during the first tenth.
  reportTarget('Memory held at the end, over that after a fifth', samples[MEMORY_SAMPLES - 1] / samples[1], {
    atMost: MAX_MEMORY_RATIO,
  });
}
