import { sql } from 'kysely';
import { describe, expect, it, onTestFinished } from 'vitest';
import { findQueueSchema } from '../../../src/store/jobs/job-queue.js';
import { openStore } from '../../../src/store/open-store.js';
import { runCli } from '../../support/cli.js';
import { countRows, fleetFor, LOCAL_RUN_FLAGS, runNight } from '../../support/pipeline.js';
import { startPostgres } from '../../support/postgres.js';
import { hasPostgres, storePlace, useStore } from '../../support/stores.js';
import {
  atRequest,
  finishedServers,
  holdAllButTwo,
  logOf,
  processFor,
  seededPoints,
  until,
  workerFor,
} from '../../support/workers.js';

const SERVERS = 24;
const ALL_LIVE = {
  runId: 1,
  state: 'published',
  servers: SERVERS,
  statuses: { live: SERVERS },
  ourFaults: 0,
};

/** Longer than any server is held. */
const TIMEOUT_SECONDS = 150;

const smallFleet = () => fleetFor({ count: SERVERS, hosts: 4, latencyMs: 5 });
const runArgs = (fleet, flags) => [
  ...['run', '--registry', fleet.registryUrl, '--concurrency', '2', '--json'],
  ...['--timeout', String(TIMEOUT_SECONDS)],
  ...LOCAL_RUN_FLAGS,
  ...flags,
];
const askedAmong = (fleet, indexes) => indexes.filter((index) => fleet.requestCounts[index] > 0);

/** Once more than `saved` results are in the store, releases the fleet and sends a signal at its `point`th request. */
async function signalAt(point, signal, { child, done }, { fleet, release, store, saved = 0 }) {
  await until(async () => (await countRows(store, 'observations')) > saved);
  const sent = atRequest(fleet, point, () => child.kill(signal));
  release();
  await sent;
  return done;
}

/** Until `running` ends, a job that failed is due again at once. The queue would wait 3 seconds, and then 7. */
async function withPromptRetries(store, running) {
  const jobs = sql.id(await findQueueSchema(store), '_private_jobs');
  let hasEnded = false;
  const ended = running.finally(() => {
    hasEnded = true;
  });
  await until(async () => {
    await sql`update ${jobs} set run_at = now()
      where id in (select id from ${jobs} where run_at > now() for update skip locked)`.execute(store.db);
    return hasEnded;
  });
  return ended;
}

describe('a killed run', () => {
  it('is resumed on the embedded store, without asking a finished server again', async () => {
    const [fleet, place] = [await smallFleet(), await storePlace('embedded')];
    const release = holdAllButTwo(fleet);
    const run = processFor(runArgs(fleet, place.flags));
    const reader = await atRequest(fleet, 1, () => openStore({ ...place.options, access: 'read' }));
    await signalAt(seededPoints(1, 1, 20)[0], 'SIGKILL', run, { fleet, release, store: reader });
    await reader.close();

    const store = await openStore(place.options);
    onTestFinished(store.close);
    const finished = await finishedServers(store);
    fleet.resetCounts();
    fleet.latencyMs = 0;
    expect(await runNight(store, fleet.registryUrl)).toMatchObject({ ...ALL_LIVE, resumed: true });
    expect(finished).not.toEqual([]);
    expect(askedAmong(fleet, finished)).toEqual([]);
    expect(await countRows(store, 'observations')).toBe(SERVERS);
  });
});

describe.skipIf(!hasPostgres)('on PostgreSQL', () => {
  const held = useStore('postgres');

  it('a run survives SIGKILL, Ctrl-C and SIGKILL again, and asks no finished server twice', async () => {
    const fleet = await smallFleet();
    const signals = ['SIGKILL', 'SIGINT', 'SIGKILL'];
    for (const [round, point] of seededPoints(signals.length, 1, 20).entries()) {
      const finished = await finishedServers(held.store);
      fleet.resetCounts();
      const hold = { fleet, release: holdAllButTwo(fleet), store: held.store, saved: finished.length };
      const { code } = await signalAt(point, signals[round], processFor(runArgs(fleet, held.flags)), hold);
      expect(code).toBe(signals[round] === 'SIGINT' ? 130 : null);
      expect(askedAmong(fleet, finished)).toEqual([]);
      expect(await countRows(held.store, 'current_reports')).toBe(0);
    }
    fleet.latencyMs = 0;
    expect((await runCli(runArgs(fleet, held.flags))).json()).toMatchObject({ ...ALL_LIVE, resumed: true });
    expect(await countRows(held.store, 'observations')).toBe(SERVERS);
  });

  it("a killed worker's jobs go to another, which skips the servers that were finished", async () => {
    const fleet = await fleetFor({ count: SERVERS, hosts: 1, latencyMs: 5 });
    const notices = [];
    const options = { workers: true, hostConcurrency: 2, onNotice: (notice) => notices.push(notice) };
    const hold = { fleet, release: holdAllButTwo(fleet), store: held.store };
    const running = runNight(held.store, fleet.registryUrl, {
      ...options,
      timeoutMs: TIMEOUT_SECONDS * 1000,
    });
    await signalAt(seededPoints(1, 1, 20)[0], 'SIGKILL', processFor(['worker', ...held.flags]), hold);

    const finished = await finishedServers(held.store);
    fleet.resetCounts();
    fleet.latencyMs = 0;
    await workerFor(held.flags);
    expect(await running).toMatchObject(ALL_LIVE);
    expect(askedAmong(fleet, finished)).toEqual([]);
    expect(notices).toContain('a worker is gone; its jobs go back to the queue');
  });

  it('a run that is killed while workers probe is resumed, and one beside it is refused', async () => {
    const fleet = await smallFleet();
    await workerFor(held.flags);
    const release = holdAllButTwo(fleet);
    const run = processFor(runArgs(fleet, held.flags));
    const second = await atRequest(fleet, 1, () => runCli(runArgs(fleet, held.flags)));
    expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('under way') });
    await signalAt(seededPoints(1, 1, 20)[0], 'SIGKILL', run, { fleet, release, store: held.store });

    const finished = await finishedServers(held.store);
    fleet.resetCounts();
    const resumed = runCli(runArgs(fleet, held.flags));
    fleet.latencyMs = 0;
    expect((await resumed).json()).toMatchObject({ ...ALL_LIVE, resumed: true });
    expect(askedAmong(fleet, finished)).toEqual([]);
    expect(await countRows(held.store, 'observations')).toBe(SERVERS);
  });

  it.each(['alone', 'through a worker'])(
    'writes that fail %s end the run in one line, and lose nothing saved',
    async (way) => {
      const fleet = await fleetFor({ count: SERVERS, hosts: 4, latencyMs: 10 });
      if (way !== 'alone') await workerFor(held.flags);
      const alter = (change) => sql`alter table reports ${sql.raw(change)}`.execute(held.store.db);
      await alter('add constraint broken check (server_id <> 10)');
      const failing = runCli(runArgs(fleet, held.flags)).finally(() => alter('drop constraint broken'));
      const failed = await (way === 'alone' ? failing : withPromptRetries(held.store, failing));
      expect(failed.code).toBe(2);
      expect(failed.stderr).toMatch(/assay: .*the database failed: .*"broken"\n$/);
      expect(await countRows(held.store, 'current_reports')).toBe(0);

      const finished = await finishedServers(held.store);
      fleet.resetCounts();
      fleet.latencyMs = 0;
      expect((await runCli(runArgs(fleet, held.flags))).json()).toMatchObject({ ...ALL_LIVE, resumed: true });
      expect(askedAmong(fleet, finished)).toEqual([]);
    },
  );

  it.each(['alone', 'through workers'])(
    'a run goes on %s through a crash and restart of the server',
    async (way) => {
      const postgres = await startPostgres();
      onTestFinished(postgres.close);
      const flags = ['--database-url', postgres.url];
      const fleet = await fleetFor({ count: SERVERS, hosts: 4, latencyMs: 10 });
      const workers = way === 'alone' ? [] : [await workerFor(flags), await workerFor(flags)];
      const running = runCli([...runArgs(fleet, flags), '--host-rate', '1000']);

      await atRequest(fleet, seededPoints(1, 40, 100)[0], postgres.stop);
      await until(() => workers.every((worker) => logOf(worker).some(({ level }) => level === 'warn')));
      await postgres.start();
      expect((await running).json()).toMatchObject({ ...ALL_LIVE, resumed: false });
    },
  );
});
