import { describe, expect, it, onTestFinished } from 'vitest';
import { SharedPacer } from '../../../../src/pipeline/workers/shared-pacer.js';
import {
  freeAbandonedJobs,
  registerWorker,
  unregisterWorker,
} from '../../../../src/store/jobs/heartbeats.js';
import { openJobQueue } from '../../../../src/store/jobs/job-queue.js';
import { listReports } from '../../../../src/store/reports/current-reports.js';
import { runCli, startCli } from '../../../support/cli.js';
import { censusBehaviour } from '../../../support/fleet.js';
import { collect, countRows, fleetFor, LOCAL_RUN_FLAGS, runNight } from '../../../support/pipeline.js';
import { hasPostgres, useStore } from '../../../support/stores.js';
import { atRequest, holdAllButTwo, logOf, until, workerFor } from '../../../support/workers.js';

const serversTaken = (worker) => logOf(worker, 'job taken').reduce((sum, { servers }) => sum + servers, 0);

describe.skipIf(!hasPostgres)('workers', () => {
  const held = useStore('postgres');
  const verdicts = async () =>
    (await collect(listReports(held.store))).map(({ name, status, risk, tools }) => [
      name,
      status,
      risk,
      tools,
    ]);

  async function queueFor() {
    const queue = await openJobQueue(held.store);
    onTestFinished(queue.close);
    return queue;
  }

  it('share a run, and ask and find just what one process does', async () => {
    const fleet = await fleetFor({
      ...{ count: 24, hosts: 3 },
      server: (index) => ({ behaviour: censusBehaviour(index) }),
    });
    const workers = await Promise.all([workerFor(held.flags), workerFor(held.flags)]);
    const night = async (options) => {
      fleet.resetCounts();
      const { statuses, secondTries } = await runNight(held.store, fleet.registryUrl, {
        concurrency: 4,
        full: true,
        ...options,
      });
      const asked = [[...fleet.requestCounts], new Map(fleet.sharedRequestCounts)];
      return { statuses, secondTries, asked, verdicts: await verdicts() };
    };

    const alone = await night({ workers: false });
    expect(workers.map(serversTaken)).toEqual([0, 0]);
    // Slow until both have a job, so that the first to join cannot finish the run alone.
    fleet.latencyMs = 300;
    const shared = night({});
    await until(() => workers.every((worker) => serversTaken(worker) > 0));
    fleet.latencyMs = 0;
    expect(await shared).toEqual(alone);
    const [first, second] = workers.map(serversTaken);
    expect(first + second).toBe(24 + alone.secondTries.tried);
    expect(Math.min(first, second, alone.secondTries.tried)).toBeGreaterThan(0);
  });

  it('probe as the run says: its contact, its opt-outs and its guard', async () => {
    const agents = new Set();
    const onRequest = ({ exchange }) => agents.add(exchange.headers['user-agent']);
    const fleet = await fleetFor({ count: 3, hosts: 3, onRequest });
    const worker = await workerFor(held.flags);
    const options = { hostRate: 500, contact: 'ops@example.com', optOuts: [fleet.hosts[0], fleet.nameOf(1)] };

    expect((await runNight(held.store, fleet.registryUrl, { allowPrivate: false })).notProbed).toEqual({
      private_address: 3,
    });
    expect(fleet.totalRequests).toBe(0);
    expect(await runNight(held.store, fleet.registryUrl, options)).toMatchObject({
      statuses: { live: 1 },
      notProbed: { opted_out: 2 },
    });
    expect([...agents]).toEqual([expect.stringContaining('(+ops@example.com)')]);
    expect(serversTaken(worker)).toBe(6);
  });

  it('take over a run that began alone, and hand it back when they are stopped', async () => {
    const fleet = await fleetFor({ count: 40, hosts: 4, latencyMs: 40 });
    const notices = [];
    const onNotice = (notice) => notices.push(notice);
    const release = holdAllButTwo(fleet);
    const running = runNight(held.store, fleet.registryUrl, { concurrency: 2, timeoutMs: 150_000, onNotice });
    const worker = await atRequest(fleet, 1, () => workerFor(held.flags));
    release();
    await until(() => serversTaken(worker) > 0);
    expect((await worker.stop()).code).toBe(0);
    fleet.latencyMs = 0;

    expect((await running).statuses.live).toBe(40);
    expect(notices).toEqual(['1 worker is up', 'no worker is left, so this process goes on alone']);
  });

  it('are waited for with --workers, and let go of a run that is stopped', async () => {
    const fleet = await fleetFor({ count: 2, hosts: 2, server: () => ({ behaviour: 'silent' }) });
    const args = [
      'run',
      '--registry',
      fleet.registryUrl,
      '--workers',
      '--json',
      ...LOCAL_RUN_FLAGS,
      ...held.flags,
    ];
    const running = startCli(args);
    await until(() => running.stderr().includes('waiting for a worker'));
    const stopped = atRequest(fleet, 1, running.stop);
    const worker = await workerFor(held.flags);
    expect((await stopped).code).toBe(130);
    await until(() => logOf(worker, 'left run').length > 0);
    expect(await countRows(held.store, 'observations')).toBe(0);

    fleet.server = () => ({});
    expect((await runCli(args)).json()).toMatchObject({ runId: 1, resumed: true, statuses: { live: 2 } });
  });

  it('get no job when they judge by another method', async () => {
    const [fleet, queue] = [await fleetFor({ count: 1, hosts: 1 }), await queueFor()];
    const notices = [];
    await registerWorker(queue, 'older', '0.0.1');
    await runNight(held.store, fleet.registryUrl, { onNotice: (notice) => notices.push(notice) });
    await unregisterWorker(queue, 'older');
    expect(notices).toEqual(['1 of the workers run another release, and get no job']);
  });

  it('hold a host to its limit of servers in flight between them', async () => {
    const asked = [];
    const onRequest = ({ index }) => index !== null && asked.push(index);
    const fleet = await fleetFor({ count: 8, hosts: 1, latencyMs: 5, onRequest });
    await Promise.all([workerFor(held.flags), workerFor(held.flags)]);
    expect((await runNight(held.store, fleet.registryUrl, { hostConcurrency: 2 })).statuses.live).toBe(8);
    const inFlightAt = (at) =>
      new Set(asked.slice(0, at + 1).filter((index) => asked.includes(index, at))).size;
    expect(Math.max(...asked.map((_, at) => inFlightAt(at)))).toBeLessThanOrEqual(2);
  });

  it('free a named queue whose job has gone', async () => {
    const queue = await queueFor();
    const table = `${queue.options.schema}._private_job_queues`;
    await queue.pool.query(
      `insert into ${table} (queue_name, locked_by, locked_at) values ('q', 'x', now())`,
    );
    await freeAbandonedJobs(queue);
    expect((await queue.pool.query(`select from ${table} where not is_available`)).rows).toEqual([]);
  });

  describe('keep one pace', () => {
    const HOUR_MS = 3_600_000;
    /** Two workers' pacers, at one request an hour, so that no turn but the first can come during a test. */
    async function pacers() {
      const queue = await queueFor();
      return { queue, both: [0, 1].map(() => new SharedPacer(queue, 1000 / HOUR_MS, expect.unreachable)) };
    }
    const hoursBooked = async ({ pool, options: { schema } }, host) => {
      const text = `select round(extract(epoch from free_at - now()) / 3600)::int as hours from ${schema}.paces where host = $1`;
      return (await pool.query(text, [host])).rows[0]?.hours;
    };

    it('for a registrable domain, whichever of them asks', async () => {
      const { queue, both } = await pacers();
      const stopping = new AbortController();
      const started = [];
      const turns = ['a.example.com', 'b.example.com', 'c.example.com', 'example.org'].map(
        (hostname, index) =>
          both[index % 2].wait(hostname, stopping.signal).then(() => started.push(hostname)),
      );
      await until(async () => started.length >= 2 && (await hoursBooked(queue, 'example.com')) === 3);
      stopping.abort();
      await Promise.allSettled(turns);
      expect(started.map((hostname) => hostname.replace(/^\w\./, '')).sort()).toEqual([
        'example.com',
        'example.org',
      ]);
    });

    it('that a 429 to one of them slows for all', async () => {
      const { queue, both } = await pacers();
      await both[0].wait('example.net');
      both[0].slowDown('example.net', 5 * HOUR_MS);
      await until(async () => (await hoursBooked(queue, 'example.net')) === 5);
    });
  });
});

describe('without PostgreSQL', () => {
  it.each([
    [['worker']],
    [['worker', '--data-dir', 'x']],
    [['run', '--registry', 'http://127.0.0.1:1', '--workers']],
  ])('%j is refused in one line', async (args) => {
    expect(await runCli(args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^assay: workers need PostgreSQL.*\n$/),
    });
  });
});
