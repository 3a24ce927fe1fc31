import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { openStore } from '../../../src/store/open-store.js';
import { ping } from '../../../src/store/queries/index.js';
import { runCli, startCli } from '../../support/cli.js';
import { startFleet } from '../../support/fleet.js';
import { LOCAL_RUN_FLAGS } from '../../support/pipeline.js';
import { hasPostgres, makeStorePlace } from '../../support/stores.js';
import { atRequest, logOf, until } from '../../support/workers.js';

/** A new database behind a relay that can stop passing bytes, and keep its sockets open. */
async function relayedDatabase(onTestFinished) {
  const url = new URL((await makeStorePlace('postgres')).options.databaseUrl);
  const target = { host: url.hostname, port: Number(url.port), allowHalfOpen: true };
  const sockets = new Set();
  const relay = {
    passesNew: true,
    /** The connections that are open now pass nothing, until `resume`. */
    freezeOpen: () => sockets.forEach((socket) => void socket.unpipe().pause()),
    freeze() {
      relay.passesNew = false;
      relay.freezeOpen();
    },
    resume() {
      relay.passesNew = true;
      for (const socket of sockets) socket.unpipe().pipe(socket.peer);
    },
  };
  const server = createServer({ allowHalfOpen: true, pauseOnConnect: true }, (near) => {
    const far = connect(target);
    for (const [socket, peer] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(Object.assign(socket, { peer }).on('error', () => peer.destroy()));
      if (relay.passesNew) socket.pipe(peer);
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = String(server.address().port);
  return Object.assign(relay, { databaseUrl: url.href, flags: ['--database-url', url.href] });
}

// These tests mostly wait, so they run side by side.
describe.skipIf(!hasPostgres).concurrent('a database that stops answering', () => {
  it('makes the site answer 503, until it is back', async ({ onTestFinished }) => {
    const relay = await relayedDatabase(onTestFinished);
    const serve = startCli(['serve', '--port', '0', ...relay.flags]);
    onTestFinished(serve.stop);
    const [origin] = await until(() => /http:\/\/[\d.:]+/.exec(serve.stdout() + serve.stderr()));
    const status = async (path) => (await fetch(origin + path)).status;
    const statuses = () => Promise.all(['/v1/servers', '/v1/stats', '/'].map(status));

    expect(await statuses()).toEqual([200, 200, 200]);
    relay.freeze();
    expect(await statuses()).toEqual([503, 503, 503]);
    relay.resume();
    await until(async () => (await statuses()).every((code) => code === 200));
  });

  it.for(['alone', 'through a worker'])('is outlasted by a run %s', async (way, { onTestFinished }) => {
    const relay = await relayedDatabase(onTestFinished);
    const fleet = await startFleet({ count: 6, hosts: 2 });
    onTestFinished(fleet.close);
    const worker = way === 'alone' ? undefined : startCli(['worker', ...relay.flags]);
    onTestFinished(() => worker?.stop());
    await until(() => !worker || logOf(worker, 'worker ready').length > 0);
    const args = ['--registry', fleet.registryUrl, '--json', '--concurrency', '2', ...LOCAL_RUN_FLAGS];
    const running = runCli(['run', ...args, ...relay.flags]);

    // The old connections never come back, as after a failover.
    await atRequest(fleet, 1, relay.freezeOpen);
    expect((await running).json()).toMatchObject({ state: 'published', statuses: { live: 6 }, ourFaults: 0 });
  });

  it('does not keep a store from closing', async ({ onTestFinished }) => {
    const relay = await relayedDatabase(onTestFinished);
    const store = await openStore(relay);
    const work = async () => {
      relay.freeze();
      await ping(store);
    };
    await expect(store.exclusively(work)).rejects.toThrow('the database stopped answering');
    await store.close();
  });

  it('is not mistaken for one that works on a long statement', async ({ onTestFinished }) => {
    const store = await openStore((await makeStorePlace('postgres')).options);
    onTestFinished(store.close);
    const { rows } = await sql`select 1 as done from pg_sleep(8)`.execute(store.db);
    expect(rows).toEqual([{ done: 1 }]);
  });
});
