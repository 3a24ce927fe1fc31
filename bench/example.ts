// The example run of `npm start` with no store yet, and the whole wait for its results, beside another checkout's:
// npx tsx bench/example.ts OTHER_CHECKOUT [ROUNDS]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { machine, median, reportTarget } from './support/processes.js';

const [other, rounds = '5'] = process.argv.slice(2);
if (!other)
  throw new Error('name a checkout of the release to compare with, with its dependencies installed');
const checkouts = [fileURLToPath(new URL('..', import.meta.url)), resolve(other)];

async function timeStart(cwd: string) {
  for (const folder of ['.assay-example', '.assay-example-cache'])
    rmSync(join(cwd, folder), { recursive: true, force: true });
  const startedAt = performance.now();
  const child = spawn('npm', ['start'], { cwd, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  const since = (time: number) => (performance.now() - time) / 1000;
  let [runStartedAt, run] = [0, 0];
  for await (const line of createInterface(child.stdout)) {
    if (line.includes('$ assay run')) runStartedAt = performance.now();
    if (line.includes('$ assay list')) run = since(runStartedAt);
    if (!line.startsWith('Browse the results')) continue;
    const whole = since(startedAt);
    process.kill(-Number(child.pid), 'SIGINT');
    child.stdout.resume();
    await closed;
    return { run, whole };
  }
  throw new Error(`npm start ended early in ${cwd}`);
}

console.log(machine());
const times = checkouts.map((): { run: number; whole: number }[] => []);
for (let round = 0; round < Number(rounds); round++)
  for (const [index, checkout] of checkouts.entries()) times[index].push(await timeStart(checkout));
for (const part of ['run', 'whole'] as const) {
  const [ours, theirs] = times.map((each) => median(each.map((time) => time[part])));
  reportTarget(`${part}: ${ours.toFixed(1)} s over ${theirs.toFixed(1)} s`, ours / theirs, { atMost: 0.5 });
}
