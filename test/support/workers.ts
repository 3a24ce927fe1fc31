import fc from 'fast-check';
import { onTestFinished } from 'vitest';
import { spawnCli, startCli } from './cli.js';
import { until } from './time.js';

export { until };

/** The JSON lines that a command has logged so far; with `msg`, only those. */
export function logOf(command, msg = undefined) {
  const lines = command.stderr().split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line)).filter((line) => msg === undefined || line.msg === msg);
}

/** A worker in this process, ready for jobs, that is stopped when the current test ends. */
export async function workerFor(flags) {
  const worker = startCli(['worker', '--log-level', 'debug', ...flags]);
  onTestFinished(worker.stop);
  await until(() => logOf(worker, 'worker ready').length > 0);
  return worker;
}

/** A real process, which is killed when the current test ends. */
export function processFor(args) {
  const spawned = spawnCli(args);
  onTestFinished(() => void spawned.child.kill('SIGKILL'));
  return spawned;
}

/** The same numbers each time. */
export function seededPoints(count, min, max) {
  return fc.sample(fc.noBias(fc.integer({ min, max })), count);
}

/** Calls `action` as the fleet gets its `count`th request from now, and resolves with its result. */
export function atRequest(fleet, count, action) {
  let left = count;
  return new Promise((resolve) => {
    fleet.onRequest = () => {
      if (--left === 0) resolve(action());
    };
  });
}

/** The indexes of the fleet's servers that have an observation stored. */
export async function finishedServers({ db }) {
  const rows = await db
    .selectFrom('observations')
    .innerJoin('servers', 'servers.id', 'server_id')
    .select('name')
    .execute();
  return rows.map(({ name }) => Number(/\d+$/.exec(name)));
}

/**
 * Lets the fleet answer the first two servers that are asked, and makes the others wait until the returned function
 * is called. So a run saves something but can't end, however slowly the test itself goes.
 */
export function holdAllButTwo(fleet) {
  const admitted = new Set();
  let release = () => undefined;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  fleet.admit = async (index) => {
    if (admitted.size < 2) admitted.add(index);
    if (!admitted.has(index)) await released;
  };
  onTestFinished(release);
  return release;
}
